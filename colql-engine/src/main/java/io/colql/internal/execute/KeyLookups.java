package io.colql.internal.execute;

import io.colql.internal.index.unique.HashIndex;
import io.colql.internal.report.QueryMonitor;
import io.colql.internal.version.Version;
import java.util.Optional;

/** Finds a row by its key in a unique index. It needs no planning, so it takes the shortest path there is. */
public final class KeyLookups {
    private KeyLookups() {}

    public static <T> Optional<T> find(Scope<T> scope, String operation, RowKey key) {
        QueryMonitor monitor = scope.context().monitor();
        long start = monitor.startFind();
        Version version = scope.version().readable();
        HashIndex index = key.indexIn(scope.shape(), version);
        int row = key.rowIn(scope.shape(), version, index);
        Optional<T> found =
                row < 0 ? Optional.empty() : Optional.of(scope.shape().read(version.store(), row));
        monitor.found(index, operation, start, row < 0 ? 0 : 1);
        return found;
    }
}
