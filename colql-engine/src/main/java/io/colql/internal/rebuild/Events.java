package io.colql.internal.rebuild;

import com.fasterxml.jackson.annotation.JsonIgnore;
import io.colql.IndexEvent;
import io.colql.IndexListener;
import io.colql.IndexState;
import io.colql.RebuildMode;
import io.colql.internal.index.IndexHandle;
import io.colql.internal.util.Log;
import java.time.Duration;
import java.time.Instant;
import org.jspecify.annotations.Nullable;

/** Tells a table's index listeners what happens, and shields the engine from what they throw. */
final class Events {
    private final String table;
    private final RebuildSettings settings;

    private record Event(
            String table,
            String index,
            IndexEvent.Type type,
            IndexState state,
            Instant time,
            @Nullable RebuildMode mode,
            Duration duration,
            @JsonIgnore @Nullable Throwable error)
            implements IndexEvent {}

    Events(String table, RebuildSettings settings) {
        this.table = table;
        this.settings = settings;
    }

    void send(IndexHandle index, IndexEvent.Type type, IndexState state) {
        send(index, type, state, null, null);
    }

    void send(IndexHandle index, IndexEvent.Type type, IndexState state, @Nullable Job job, @Nullable Throwable error) {
        for (IndexListener listener : settings.listeners()) {
            try {
                Duration duration = Duration.ofNanos(job == null ? 0 : job.busyNanos());
                RebuildMode mode = job == null ? null : job.mode;
                listener.onIndexEvent(new Event(
                        table, index.name(), type, state, settings.ticker().now(), mode, duration, error));
            } catch (Throwable thrown) {
                Log.dropped("An index listener", table, thrown);
            }
        }
    }
}
