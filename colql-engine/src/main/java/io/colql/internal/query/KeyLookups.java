package io.colql.internal.query;

import io.colql.ErrorCode;
import io.colql.internal.index.HashIndex;
import io.colql.internal.row.ColumnName;
import io.colql.internal.row.Shape;
import io.colql.internal.storage.CellSet;
import io.colql.internal.storage.Store;
import io.colql.internal.type.Codec;
import io.colql.internal.version.Version;
import java.util.Optional;
import java.util.concurrent.ThreadLocalRandom;
import org.jspecify.annotations.Nullable;

/** Finds a row by its key in a unique index. It needs no planning, so it takes the shortest path there is. */
public final class KeyLookups {
    /** A {@link LookupTally} is told the time of one lookup in this many. */
    private static final int SAMPLED = 16;

    private KeyLookups() {}

    public static <T> Optional<T> find(Scope<T> scope, ColumnName column, @Nullable Object key) {
        QueryContext context = scope.context();
        LookupTally tally = context.lookupTally;
        boolean timed = tally == null || ThreadLocalRandom.current().nextInt(SAMPLED) == 0;
        long start = timed ? context.nanos() : 0;
        Shape<T> shape = scope.shape();
        Version version = scope.version();
        HashIndex index = indexOn(shape, version, column);
        int row = rowOf(shape, version.store(), index, key);
        Optional<T> found = row < 0 ? Optional.empty() : Optional.of(shape.read(version.store(), row));
        if (tally == null) {
            int rows = row < 0 ? 0 : 1;
            finish(scope, index, "findBy", start, rows, rows);
        } else {
            context.countLookup(index);
            tally.onLookup(timed ? SAMPLED * (context.nanos() - start) : 0);
        }
        return found;
    }

    /** Returns a column's unique index, or fails with {@code UNIQUE_INDEX_REQUIRED}. */
    public static HashIndex indexOn(Shape<?> shape, Version version, ColumnName name) {
        int column = shape.indexOf(name);
        HashIndex index = version.unique(column);
        if (index == null) {
            throw shape.codec(column)
                    .failure(
                            ErrorCode.UNIQUE_INDEX_REQUIRED,
                            "expected a unique index to find a key by, but the column has none; "
                                    + "add @UniqueIndex, call createUniqueIndex, or use where");
        }
        return index;
    }

    /** Returns the row with this key, or -1. */
    public static int rowOf(Shape<?> shape, Store store, HashIndex index, @Nullable Object key) {
        Codec codec = shape.codec(index.column());
        CellSet cells = codec.equalTo(store.column(index.column()), codec.operand(key));
        // Only zero has two cells, and its key is the later one.
        return cells.ranges() == 0 ? -1 : index.find(store, cells.last(0));
    }

    /** Returns the start time to pass to {@link #finish}. */
    public static long start(Scope<?> scope) {
        return scope.context().nanos();
    }

    /** Counts and reports an operation by key. */
    public static void finish(
            Scope<?> scope, HashIndex index, String operation, long start, int found, int materialized) {
        QueryContext context = scope.context();
        context.countLookup(index);
        if (context.isObserved()) {
            PlanReport plan = context.lookupPlan(scope.shape(), index.handle());
            context.report(
                    new QueryReport(plan, operation, context.nanos() - start, found, materialized, found, false));
        }
    }
}
