package io.colql.internal.relation;

import io.colql.internal.expression.Operator;
import io.colql.internal.filter.CellCriterion;
import io.colql.internal.filter.Combination;
import io.colql.internal.filter.Criterion;
import io.colql.internal.filter.Filter;
import io.colql.internal.filter.Overflows;
import io.colql.internal.operand.Evaluator;
import io.colql.internal.operand.Operand;
import io.colql.internal.plan.Matches;
import io.colql.internal.plan.Plan;
import io.colql.internal.plan.Planner;
import io.colql.internal.scan.Runs;
import io.colql.internal.scan.Scan;
import io.colql.internal.sort.RowIds;
import io.colql.internal.storage.CellSource;
import io.colql.internal.storage.Encoding;
import io.colql.internal.storage.Extent;
import io.colql.internal.storage.Store;
import io.colql.internal.util.Limits;
import io.colql.internal.version.Version;
import it.unimi.dsi.fastutil.ints.IntArrayList;
import it.unimi.dsi.fastutil.ints.IntArrays;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/** The rows of the other table that meet a relation's condition, in one version: all of them, or those of some keys. */
final class OtherRows {
    /** Clearing this many bits of an array costs about as much as reading one row. */
    private static final int DENSE_BITS = 256;

    private final Related related;
    private final Version version;
    private final Evaluator there;
    private final Plan plain;
    private final CellSource[] keys;
    private final boolean canOverflow;

    /** Found on first need. Threads may race to do so, and agree. */
    private @Nullable Boolean mayOverflow;

    /** The cells that a row needs to be of use. */
    private final List<CellSource> needed = new ArrayList<>();

    /**
     * Some rows, ascending.
     *
     * @param overflowing those that were left out because a value that matters overflows
     */
    record Found(Runs rows, int[] overflowing) {}

    OtherRows(Related related, List<Operand> values, Evaluator here) {
        this.related = related;
        this.version = related.link().versionIn(here);
        this.there = new Evaluator(version.store(), here);
        List<Criterion> conditions = new ArrayList<>(List.of(related.condition()));
        for (Operand key : related.link().otherKeys()) {
            needed.add(there.cellsOf(key));
            if (key.type().isNullable()) {
                conditions.add(CellCriterion.notNull(key, Operator.IS_NOT_NULL.label()));
            }
        }
        this.keys = needed.toArray(CellSource[]::new);
        values.forEach(value -> needed.add(there.cellsOf(value)));
        related.order().forEach(key -> needed.add(there.cellsOf(key.operand())));
        this.plain = Planner.plan(
                version,
                there,
                new Planner.Goal(Combination.of(true, conditions), List.of(), null, Long.MAX_VALUE, false, false));
        this.canOverflow = overflowsOf(plain.filter()).arePossible();
    }

    Related related() {
        return related;
    }

    Version version() {
        return version;
    }

    Evaluator evaluator() {
        return there;
    }

    CellSource[] keys() {
        return keys;
    }

    /** Returns the plan of all the rows as it is before any further table is read. */
    Plan plainPlan() {
        return plain;
    }

    Plan planAll() {
        return JoinPlanner.improve(plain);
    }

    Found all(Plan plan) {
        Matches matches = new Matches(plan, related.link().other().scanThreads());
        IntArrayList overflowing = new IntArrayList(0);
        if (canOverflow && (plan.access() != null || mayOverflow())) {
            matches.check(overflowsOf(plan.filter()), row -> !overflowing.add(row));
        }
        return overflowing.isEmpty()
                ? new Found(matches.runs(), IntArrays.EMPTY_ARRAY)
                : without(matches.rows(), overflowing);
    }

    /** Takes candidates in any order. */
    Found among(IntArrayList candidates) {
        Store store = version.store();
        int[] rows = RowIds.distinct(candidates, store.rowLimit());
        IntArrayList overflowing = new IntArrayList(0);
        if (canOverflow && (rows.length < store.pageCount() || mayOverflow())) {
            overflowsOf(plain.filter()).check(store, rows, row -> !overflowing.add(row));
        }
        return without(new Scan(store, plain.filter()).matchesAmong(rows), overflowing);
    }

    private static Found without(int[] rows, IntArrayList overflowing) {
        int[] left = overflowing.toIntArray();
        int[] kept = left.length == 0
                ? rows
                : Arrays.stream(rows)
                        .filter(row -> Arrays.binarySearch(left, row) < 0)
                        .toArray();
        return new Found(Runs.ofAscending(kept, 1), left);
    }

    private Overflows overflowsOf(Filter filter) {
        Overflows overflows = new Overflows(filter);
        needed.forEach(overflows::require);
        return overflows;
    }

    boolean canOverflow() {
        return canOverflow;
    }

    /** Returns false if the pages' bounds show that no row overflows. */
    boolean mayOverflow() {
        Boolean may = mayOverflow;
        if (may == null) {
            may = canOverflow
                    && IntStream.range(0, version.store().pageCount())
                            .anyMatch(overflowsOf(plain.filter())::arePossibleIn);
            mayOverflow = may;
        }
        return may;
    }

    /**
     * Returns the extent of the key, if an array with some bits for each of its values costs less than some rows do;
     * and otherwise null.
     */
    @Nullable
    Extent denseKeys(Runs rows, int bitsEach) {
        Store store = version.store();
        if (keys.length > 1 || keys[0].encoding() == Encoding.FLOATING || rows.expectedRows() < store.pageCount()) {
            return null;
        }
        Extent extent = keys[0].extent(store);
        long span = extent.max() - extent.min();
        boolean isScan = rows.expectedRows() >= Runs.MANY_ROWS;
        long most = Math.min(Limits.ROWS, (isScan ? store.liveRows() : rows.expectedRows()) * DENSE_BITS / bitsEach);
        return !extent.isEmpty()
                        && span >= 0
                        && span < most
                        && (!isScan || there.allowance().grants(span * bitsEach / Byte.SIZE * rows.threads()))
                ? extent
                : null;
    }

    /** Numbers the keys of some rows, and writes each row's number. */
    KeyMap numberKeys(int[] rows, int[] numbers) {
        there.allowance().check((long) Long.BYTES * keys.length * rows.length, "related rows");
        long[][] cells = new long[keys.length][rows.length];
        for (int part = 0; part < keys.length; part++) {
            keys[part].readKeys(rows, rows.length, cells[part]);
        }
        return KeyMap.of(cells, rows.length, numbers, there.allowance());
    }
}
