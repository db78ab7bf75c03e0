package io.colql.internal.spring.monitor;

import io.colql.IndexEvent;
import io.colql.IndexState;
import io.colql.RebuildMode;
import java.time.Duration;
import java.time.Instant;
import org.jspecify.annotations.Nullable;

/** A copy of an {@link IndexEvent} that keeps a description in place of the exception. */
public record IndexStep(
        Instant time,
        String index,
        IndexEvent.Type type,
        IndexState state,
        @Nullable RebuildMode mode,
        Duration duration,
        @Nullable String error) {

    static IndexStep of(IndexEvent event) {
        Throwable error = event.error();
        return new IndexStep(
                event.time(),
                event.index(),
                event.type(),
                event.state(),
                event.mode(),
                event.duration(),
                error == null ? null : Failures.describe(error));
    }
}
