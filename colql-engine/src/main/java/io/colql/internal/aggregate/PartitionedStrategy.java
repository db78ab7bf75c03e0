package io.colql.internal.aggregate;

import io.colql.internal.scan.Batch;
import io.colql.internal.scan.RowCursor;
import io.colql.internal.scan.Runs;
import io.colql.internal.scan.SegmentFold;
import io.colql.internal.storage.CellSource;
import io.colql.internal.storage.CellVector;
import io.colql.internal.storage.Layout;
import io.colql.internal.storage.Masks;
import io.colql.internal.util.PerThread;
import io.colql.internal.util.Tuning;
import it.unimi.dsi.fastutil.ints.IntArrayList;
import it.unimi.dsi.fastutil.ints.IntArrays;
import it.unimi.dsi.fastutil.longs.LongArrays;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Collections;
import java.util.List;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/**
 * Groups rows that have too many groups for one table to fit the cache. First each run's keys and values are dealt into
 * partitions by hash. Then each partition is grouped by itself, run by run, and finished at once, which frees
 * the groups that the query will not read.
 */
final class PartitionedStrategy {
    private static final int PARTITIONS = 1 << Tuning.PARTITION_BITS;

    private static final int PIECES = 4;

    /** Partitions are grouped together until they have about this many rows. */
    private static final int LEAST_TASK_ROWS = 2 * Layout.PAGE_ROWS;

    private final GroupInput input;
    private final int words;
    private final List<CellSource> values;

    /**
     * One run's rows, or those of some of its partitions: by partition, and in their order within each.
     *
     * @param first the place in the run at which the rows, keys and cells begin
     * @param starts where each partition begins, and the last ends
     * @param nulls by source, a bit for each null; or null if it has none
     */
    private record Dealt(
            int first, int[] starts, int[] rows, long[][] keys, long[][] cells, long[] @Nullable [] nulls) {
        /** A full run's arrays are just over 1 MiB, for which the G1 collector may set aside two. Pieces waste nothing. */
        List<Dealt> inPieces() {
            List<Dealt> pieces = new ArrayList<>();
            for (int partition = 0; partition < PARTITIONS; partition += PARTITIONS / PIECES) {
                int from = starts[partition];
                int to = starts[partition + PARTITIONS / PIECES];
                pieces.add(new Dealt(
                        from,
                        Arrays.stream(starts)
                                .map(start -> Math.max(from, Math.min(start, to)))
                                .toArray(),
                        Arrays.copyOfRange(rows, from, to),
                        slice(keys, from, to),
                        slice(cells, from, to),
                        nulls));
            }
            return pieces;
        }

        private static long[][] slice(long[][] columns, int from, int to) {
            return Arrays.stream(columns)
                    .map(column -> Arrays.copyOfRange(column, from, to))
                    .toArray(long[][]::new);
        }
    }

    PartitionedStrategy(GroupInput input) {
        this.input = input;
        this.words = input.packer.words();
        this.values = input.values;
    }

    /** Passes the groups to a function some at a time, on any thread, and returns its results: at least one. */
    <R> List<R> group(Function<Totals, R> finish) {
        input.releasesValues = true;
        Runs runs = input.runs;
        List<List<Dealt>> byRun = new ArrayList<>(Collections.nCopies(runs.count(), List.of()));
        PerThread<Dealer> dealers = new PerThread<>(Dealer::new);
        SegmentFold.forEach(runs.count(), runs.threads(), run -> {
            Dealt whole = dealers.get().deal(runs.cursors().apply(run));
            byRun.set(run, input.allowance.isTight() ? whole.inPieces() : List.of(whole));
        });
        Dealt[] dealt = byRun.stream().flatMap(List::stream).toArray(Dealt[]::new);

        int rows = Arrays.stream(dealt).mapToInt(run -> run.rows.length).sum();
        int parts = Math.min(Integer.highestOneBit(rows / LEAST_TASK_ROWS + 1), PARTITIONS);
        int width = PARTITIONS / parts;
        PerThread<Worker> workers = new PerThread<>(Worker::new);
        return SegmentFold.run(
                parts,
                runs.threads(),
                part -> new ArrayList<>(
                        List.of(finish.apply(workers.get().group(dealt, part * width, (part + 1) * width)))),
                (all, more) -> {
                    all.addAll(more);
                    return all;
                });
    }

    /** Gathers a run in arrays that it keeps, and then sorts them into new ones by counting. */
    private final class Dealer {
        private final Batch batch = new Batch();
        private final long[][] keys = new long[words][0];
        private final long[][] cells = new long[values.size()][0];
        private final IntArrayList[] nulls = new IntArrayList[values.size()];
        private int[] rows = IntArrays.EMPTY_ARRAY;
        private int[] places = IntArrays.EMPTY_ARRAY;
        private int size;

        Dealer() {
            Arrays.setAll(nulls, unused -> new IntArrayList());
        }

        Dealt deal(RowCursor cursor) {
            for (size = 0; cursor.next(batch); size += batch.size()) {
                input.check(batch);
                long rowBytes = Integer.BYTES + (long) Long.BYTES * (words + values.size());
                input.allowance.take(batch.size() * rowBytes, "rows to group");
                // A thread also has its run in arrays of its own, and for a moment in one piece, both of them padded.
                input.allowance.check(4L * size * rowBytes * input.runs.threads(), "rows to group");
                gather(size + batch.size());
            }
            int[] starts = place();
            int[] dealtRows = new int[size];
            for (int i = 0; i < size; i++) {
                dealtRows[places[i]] = rows[i];
            }
            long[] @Nullable [] dealtNulls = new long[nulls.length][];
            Arrays.setAll(dealtNulls, source -> dealNulls(nulls[source]));
            return new Dealt(0, starts, dealtRows, deal(keys), deal(cells), dealtNulls);
        }

        private void gather(int end) {
            rows = IntArrays.grow(rows, end, size);
            System.arraycopy(batch.rows(), 0, rows, size, batch.size());
            Arrays.setAll(keys, word -> LongArrays.grow(keys[word], end, size));
            input.packer.pack(batch, keys, size);
            KeyPacker.hash(keys, size, end);
            for (int source = 0; source < cells.length; source++) {
                CellVector vector = batch.read(values.get(source));
                cells[source] = LongArrays.grow(cells[source], end, size);
                System.arraycopy(vector.cells(), 0, cells[source], size, batch.size());
                for (int word = 0; vector.hasNulls() && word < vector.nullWords(); word++) {
                    for (long rest = vector.nullBits(word); rest != 0; rest &= rest - 1) {
                        nulls[source].add(size + word * Long.SIZE + Long.numberOfTrailingZeros(rest));
                    }
                }
            }
        }

        /** Finds each row's place, and returns the partitions' starts. */
        private int[] place() {
            long[] hashes = keys[0];
            int[] starts = new int[PARTITIONS + 1];
            for (int i = 0; i < size; i++) {
                starts[(int) (hashes[i] >>> -Tuning.PARTITION_BITS) + 1]++;
            }
            for (int partition = 0; partition < PARTITIONS; partition++) {
                starts[partition + 1] += starts[partition];
            }
            int[] next = starts.clone();
            places = IntArrays.grow(places, size, 0);
            int[] out = places;
            for (int i = 0; i < size; i++) {
                out[i] = next[(int) (hashes[i] >>> -Tuning.PARTITION_BITS)]++;
            }
            return starts;
        }

        private long[][] deal(long[][] columns) {
            long[][] dealt = new long[columns.length][];
            Arrays.setAll(dealt, column -> deal(columns[column]));
            return dealt;
        }

        private long[] deal(long[] column) {
            long[] dealt = new long[size];
            int[] to = places;
            for (int i = 0; i < dealt.length; i++) {
                dealt[to[i]] = column[i];
            }
            return dealt;
        }

        private long @Nullable [] dealNulls(IntArrayList positions) {
            if (positions.isEmpty()) {
                return null;
            }
            long[] bits = Masks.withCapacity(size);
            for (int i = 0; i < positions.size(); i++) {
                Masks.set(bits, places[positions.getInt(i)]);
            }
            positions.clear();
            return bits;
        }
    }

    private final class Worker {
        private final Batch batch = new Batch();
        private final GroupNumbers numbers = new GroupNumbers(words);

        /** Of these, only the accumulators that depend on order are used. They are empty between runs. */
        private final Accumulator[] ofRun = input.newTotals(0).accumulators;

        private int[] groups = IntArrays.EMPTY_ARRAY;

        Totals group(Dealt[] dealt, int firstPartition, int endPartition) {
            // Partitions have about as many groups as each other.
            Totals totals = input.newTotals(numbers.size() + numbers.size() / 16);
            numbers.clear();
            for (Dealt rows : dealt) {
                int from = rows.starts[firstPartition];
                int count = rows.starts[endPartition] - from;
                if (count == 0) {
                    continue;
                }
                load(rows, from, count);
                groups = IntArrays.grow(groups, count, 0);
                numbers.assign(rows.keys, from - rows.first, count, groups);
                totals.grow(numbers.size());
                totals.count(batch, groups);
                for (int i = 0; i < ofRun.length; i++) {
                    if (ofRun[i].dependsOnOrder()) {
                        ofRun[i].grow(numbers.size());
                        ofRun[i].add(batch, groups);
                        totals.accumulators[i].absorb(ofRun[i], groups, count);
                    } else {
                        totals.accumulators[i].add(batch, groups);
                    }
                }
            }
            return totals;
        }

        private void load(Dealt rows, int from, int count) {
            int at = from - rows.first;
            batch.selectRows(rows.rows, at, at + count);
            for (int source = 0; source < values.size(); source++) {
                CellVector vector = batch.supply(values.get(source));
                System.arraycopy(rows.cells[source], at, vector.cells(), 0, count);
                long[] nulls = rows.nulls[source];
                if (nulls != null) {
                    vector.setNulls(nulls, from);
                }
            }
        }
    }
}
