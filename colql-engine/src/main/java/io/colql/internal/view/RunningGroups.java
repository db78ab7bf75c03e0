package io.colql.internal.view;

import io.colql.internal.aggregate.AggregateOperand;
import io.colql.internal.aggregate.GroupAssigner;
import io.colql.internal.operand.Evaluator;
import io.colql.internal.operand.Operand;
import io.colql.internal.scan.Batch;
import io.colql.internal.scan.RowCursor;
import io.colql.internal.scan.Runs;
import io.colql.internal.storage.CellSource;
import io.colql.internal.storage.CellVector;
import io.colql.internal.storage.ColumnData;
import io.colql.internal.storage.Layout;
import io.colql.internal.storage.Store;
import io.colql.internal.storage.ValuePool;
import io.colql.internal.util.Lists;
import io.colql.internal.util.TupleNumbers;
import it.unimi.dsi.fastutil.ints.IntArrayList;
import it.unimi.dsi.fastutil.ints.IntArrays;
import java.util.Arrays;
import java.util.List;
import java.util.function.IntPredicate;
import java.util.function.IntToLongFunction;
import org.jspecify.annotations.Nullable;

/**
 * The groups of a view with their aggregates, which rows are added to and removed from.
 *
 * <p>Each key that was ever seen has a number. A group that loses its last row keeps it, until there are so many of
 * those that the view starts again.
 */
final class RunningGroups {
    /** Starting again reads the whole table, which is paid for once there is an empty group for this many rows. */
    private static final int ROWS_PER_EMPTY_GROUP = 16;

    private static final int MANY_ROWS = 2 * Layout.PAGE_ROWS;

    private final List<Operand> keys;
    private final List<AggregateOperand> aggregates;
    private final StableKeys[] stableKeys;
    private final RunningAggregate[] running;

    /** A tuple has the keys and, if any can be null, a bit for each that is. */
    private final TupleNumbers numbers;

    private final int width;
    private boolean[] isTouched = new boolean[0];
    private IntArrayList touched = new IntArrayList();
    private int[] sizes = IntArrays.EMPTY_ARRAY;
    private int[] groupOf = IntArrays.EMPTY_ARRAY;
    private int withRows;

    RunningGroups(List<Operand> keys, List<AggregateOperand> aggregates) {
        this.keys = keys;
        // The number of a group's rows is kept anyway.
        this.aggregates = aggregates.stream()
                .filter(aggregate -> !aggregate.inputs().isEmpty())
                .toList();
        this.stableKeys = keys.stream().map(StableKeys::new).toArray(StableKeys[]::new);
        this.running = this.aggregates.stream().map(RunningAggregate::of).toArray(RunningAggregate[]::new);
        this.width = keys.size() + (keys.stream().anyMatch(key -> key.type().isNullable()) ? 1 : 0);
        this.numbers = new TupleNumbers(width);
    }

    void add(Evaluator evaluator, Runs rows) {
        count(evaluator, rows, 1);
    }

    /** Removes rows. A write's new rows are added first, so that an extreme that only moves further out is never lost. */
    void remove(Evaluator evaluator, Runs rows) {
        count(evaluator, rows, -1);
    }

    private void count(Evaluator evaluator, Runs rows, int sign) {
        Shortcut shortcut = rows.expectedRows() > MANY_ROWS && !keys.isEmpty() ? new Shortcut(evaluator, rows) : null;
        Batch batch = new Batch();
        for (RowCursor cursor = rows.cursors().apply(0); cursor.next(batch); ) {
            int[] groups = shortcut == null ? assignGroups(evaluator, batch) : shortcut.assign(batch);
            resize(groups, batch.size(), sign);
            for (RunningAggregate aggregate : running) {
                aggregate.count(evaluator, batch, groups, sign);
            }
        }
    }

    private void resize(int[] groups, int count, int sign) {
        for (int i = 0; i < count; i++) {
            int group = groups[i];
            withRows += (sizes[group] == 0 ? 1 : 0) - (sizes[group] + sign == 0 ? 1 : 0);
            sizes[group] += sign;
            if (!isTouched[group]) {
                isTouched[group] = true;
                touched.add(group);
            }
        }
    }

    /** Lets the engine number many rows' keys, as for a query, so that only each group's first rows need their stable keys. */
    private final class Shortcut {
        private final Evaluator evaluator;
        private final List<CellSource> cells;
        private final GroupAssigner engine;
        private final Batch firstRows = new Batch();

        /** By the engine's number, one more than the group's. */
        private int[] known = IntArrays.EMPTY_ARRAY;

        private int[] groups = IntArrays.EMPTY_ARRAY;
        private int[] missed = IntArrays.EMPTY_ARRAY;

        Shortcut(Evaluator evaluator, Runs rows) {
            this.evaluator = evaluator;
            this.cells = Lists.map(keys, evaluator::cellsOf);
            this.engine = GroupAssigner.of(evaluator, cells, rows);
        }

        int[] assign(Batch batch) {
            cells.forEach(batch::check);
            int[] numbers = engine.assign(batch);
            known = IntArrays.grow(known, engine.limit());
            groups = IntArrays.grow(groups, batch.size(), 0);
            missed = IntArrays.grow(missed, batch.size(), 0);
            int misses = translate(numbers, batch.size());
            if (misses > 0) {
                int[] rows = firstRows.selectList(misses);
                for (int i = 0; i < misses; i++) {
                    rows[i] = batch.row(missed[i]);
                }
                int[] found = assignGroups(evaluator, firstRows);
                for (int i = 0; i < misses; i++) {
                    groups[missed[i]] = found[i];
                    known[numbers[missed[i]]] = found[i] + 1;
                }
            }
            return groups;
        }

        /** Sets the groups that are known, and lists and counts the other rows' positions. */
        private int translate(int[] numbers, int count) {
            int misses = 0;
            for (int i = 0; i < count; i++) {
                groups[i] = known[numbers[i]] - 1;
                missed[misses] = i;
                misses += groups[i] >>> 31;
            }
            return misses;
        }
    }

    /** Takes all the rows of the groups that have lost an extreme, and perhaps others. */
    void findLostExtremes(Evaluator evaluator, Runs rows) {
        Batch batch = new Batch();
        for (RowCursor cursor = rows.cursors().apply(0); cursor.next(batch); ) {
            assignGroups(evaluator, batch);
            for (RunningAggregate aggregate : running) {
                if (aggregate instanceof RunningExtreme extreme) {
                    extreme.findLost(evaluator, batch, groupOf);
                }
            }
        }
        for (RunningAggregate aggregate : running) {
            if (aggregate instanceof RunningExtreme extreme) {
                extreme.found();
            }
        }
        Arrays.stream(stableKeys).forEach(StableKeys::forgetSource);
    }

    /** Returns each row's group, in an array that the next call reuses. */
    private int[] assignGroups(Evaluator evaluator, Batch batch) {
        long[][] parts = new long[width][];
        long[] nulls = new long[width > keys.size() ? batch.size() : 0];
        Arrays.fill(parts, nulls);
        for (int part = 0; part < keys.size(); part++) {
            CellSource cells = evaluator.cellsOf(keys.get(part));
            batch.check(cells);
            parts[part] = stableKeys[part].read(batch, cells);
            CellVector vector = batch.read(cells);
            for (int i = 0; vector.hasNulls() && i < nulls.length; i++) {
                nulls[i] |= vector.isNull(i) ? 1L << part : 0;
            }
        }
        groupOf = IntArrays.grow(groupOf, batch.size(), 0);
        numbers.addAll(parts, batch.size(), groupOf);
        if (numbers.size() > sizes.length) {
            sizes = IntArrays.grow(sizes, numbers.size());
            isTouched = Arrays.copyOf(isTouched, sizes.length);
            for (RunningAggregate aggregate : running) {
                aggregate.grow(sizes.length);
            }
        }
        return groupOf;
    }

    /** Returns the groups that rows were added to or removed from since the last call, beside an evaluator's tables. */
    Touched takeTouched(Evaluator tables) {
        int[] groups = touched.toIntArray();
        touched = new IntArrayList();
        for (int group : groups) {
            isTouched[group] = false;
        }
        for (StableKeys key : stableKeys) {
            key.forgetSource();
        }
        return new Touched(groups, tables);
    }

    boolean isWasteful(int rows) {
        long used = withRows;
        long unused = numbers.size() - used;
        for (RunningAggregate aggregate : running) {
            if (aggregate instanceof RunningDistinct distinct) {
                used += distinct.usedPairs();
                unused += distinct.unusedPairs();
            }
        }
        return unused > Math.max(Layout.PAGE_ROWS, Math.max(used, rows / ROWS_PER_EMPTY_GROUP));
    }

    long bytes() {
        long bytes = numbers.bytes() + (Integer.BYTES + 1L) * sizes.length;
        for (StableKeys key : stableKeys) {
            bytes += key.bytes();
        }
        for (RunningAggregate aggregate : running) {
            bytes += aggregate.bytes();
        }
        return bytes;
    }

    /** Some groups as the rows of a store, on which their keys, their aggregates and values made from those open. */
    final class Touched extends Evaluator {
        private final int[] groups;

        private final Evaluator tables;

        private Touched(int[] groups, Evaluator tables) {
            super(Store.adopt(new ColumnData[0], groups.length), tables);
            this.groups = groups;
            this.tables = tables;
        }

        int[] all() {
            int[] rows = new int[groups.length];
            Arrays.setAll(rows, row -> row);
            return rows;
        }

        int[] withLostExtremes() {
            IntArrayList rows = new IntArrayList();
            for (RunningAggregate aggregate : running) {
                for (int row = 0; aggregate instanceof RunningExtreme extreme && row < groups.length; row++) {
                    if (extreme.isLost(groups[row])) {
                        rows.add(row);
                    }
                }
            }
            return rows.toIntArray();
        }

        Touched withRows() {
            IntArrayList kept = new IntArrayList(groups.length);
            for (int group : groups) {
                if (sizes[group] > 0) {
                    kept.add(group);
                }
            }
            return kept.size() == groups.length ? this : new Touched(kept.toIntArray(), tables);
        }

        @Override
        public CellSource cellsOf(Operand operand) {
            int part = keys.indexOf(operand);
            if (part >= 0) {
                return cells(
                        operand,
                        stableKeys[part].pool(),
                        group -> width > keys.size() && (numbers.part(group, keys.size()) >>> part & 1) != 0,
                        group -> numbers.part(group, part));
            }
            if (operand.equals(AggregateOperand.ROWS)) {
                return cells(operand, null, group -> false, group -> sizes[group]);
            }
            if (operand instanceof AggregateOperand) {
                RunningAggregate aggregate = running[aggregates.indexOf(operand)];
                return cells(operand, null, aggregate::isNull, aggregate::cell);
            }
            return super.cellsOf(operand);
        }

        private CellSource cells(
                Operand operand, @Nullable ValuePool pool, IntPredicate nulls, IntToLongFunction cells) {
            return new CellSource(operand.codec().encoding(), pool) {
                @Override
                public boolean isNull(int row) {
                    return nulls.test(groups[row]);
                }

                @Override
                public long cell(int row) {
                    return cells.applyAsLong(groups[row]);
                }
            };
        }
    }
}
