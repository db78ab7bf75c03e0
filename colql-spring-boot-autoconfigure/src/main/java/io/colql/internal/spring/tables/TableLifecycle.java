package io.colql.internal.spring.tables;

import io.colql.internal.spring.loading.Upkeep;
import java.util.List;
import java.util.concurrent.CopyOnWriteArrayList;
import org.springframework.beans.factory.DisposableBean;
import org.springframework.boot.context.event.ApplicationFailedEvent;
import org.springframework.context.ApplicationContext;
import org.springframework.context.ApplicationEvent;
import org.springframework.context.SmartLifecycle;
import org.springframework.context.event.ContextClosedEvent;
import org.springframework.context.event.SmartApplicationListener;

/** Starts and stops the tables' upkeep with the context. */
public final class TableLifecycle implements SmartLifecycle, SmartApplicationListener, DisposableBean {
    private final ApplicationContext context;
    private final LastSnapshots lastSnapshots;
    private final List<Upkeep> upkeeps = new CopyOnWriteArrayList<>();
    private volatile boolean failed;
    private boolean running;

    public TableLifecycle(ApplicationContext context, LastSnapshots lastSnapshots) {
        this.context = context;
        this.lastSnapshots = lastSnapshots;
    }

    public synchronized void add(ManagedTable table) {
        upkeeps.add(table.upkeep());
        if (running) {
            table.upkeep().start();
        }
    }

    @Override
    public synchronized void start() {
        running = true;
        upkeeps.forEach(Upkeep::start);
    }

    @Override
    public synchronized void stop() {
        running = false;
        upkeeps.forEach(Upkeep::stop);
    }

    @Override
    public synchronized boolean isRunning() {
        return running;
    }

    /** Starts before the web server and stops after it, so that a request can always ask for a refresh. */
    @Override
    public int getPhase() {
        return 0;
    }

    @Override
    public boolean supportsEventType(Class<? extends ApplicationEvent> type) {
        return ContextClosedEvent.class.isAssignableFrom(type) || ApplicationFailedEvent.class.isAssignableFrom(type);
    }

    /** Goes first and on the closing thread, so that no other listener can keep the snapshots from being written. */
    @Override
    public int getOrder() {
        return HIGHEST_PRECEDENCE;
    }

    @Override
    public boolean supportsAsyncExecution() {
        return false;
    }

    /**
     * After a failed start-up a table may be half filled, and the file that is there is the better one. A context whose
     * refresh fails is never closed, and one whose runner fails is told so first.
     */
    @Override
    public void onApplicationEvent(ApplicationEvent event) {
        if (event instanceof ApplicationFailedEvent failure && context.equals(failure.getApplicationContext())) {
            failed = true;
        } else if (event instanceof ContextClosedEvent closed
                && context.equals(closed.getApplicationContext())
                && !failed) {
            lastSnapshots.cover(upkeeps);
        }
    }

    @Override
    public void destroy() {
        stop();
    }
}
