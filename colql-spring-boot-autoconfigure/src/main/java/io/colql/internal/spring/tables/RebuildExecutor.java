package io.colql.internal.spring.tables;

import io.colql.ColTable;
import java.util.concurrent.Executor;
import java.util.concurrent.ThreadPoolExecutor;
import org.jspecify.annotations.Nullable;
import org.springframework.scheduling.concurrent.ThreadPoolTaskExecutor;

/** The bean {@code colqlTaskExecutor}, which an application may have replaced with any kind of executor. */
public record RebuildExecutor(Executor executor) {
    /** Returns the thread pool behind it, if it is one. */
    public @Nullable ThreadPoolExecutor pool() {
        if (executor instanceof ThreadPoolTaskExecutor spring) {
            return spring.getThreadPoolExecutor();
        }
        return executor instanceof ThreadPoolExecutor plain ? plain : null;
    }

    /** The engine gets the pool itself, from which it can tell the number of threads and that it is shutting down. */
    void applyTo(ColTable.Builder<?> builder) {
        ThreadPoolExecutor pool = pool();
        builder.executor(pool != null ? pool : executor);
    }
}
