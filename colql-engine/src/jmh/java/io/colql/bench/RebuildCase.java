package io.colql.bench;

import static io.colql.Columns.col;

import io.colql.ColTable;
import io.colql.Condition;
import io.colql.IndexDiagnostics;
import io.colql.IndexKind;
import io.colql.IndexState;
import io.colql.IndexingPolicy;
import io.colql.ReadQuery;
import io.colql.SchedulerDecision;
import io.colql.testing.ManualExecutor;
import java.time.Duration;
import java.util.Arrays;
import java.util.List;
import java.util.Locale;
import java.util.stream.Stream;

/** Rebuilds of one kind of index in one place: in full after a large write, and from its log after a small one. */
record RebuildCase(IndexKind kind, Place place) {
    private static final int SMALL_WRITE_ROWS = 100;

    enum Place {
        INLINE,
        MANUAL,
        WORKERS
    }

    /** Only the columns that an index or a write needs, to keep loading short. */
    record Entry(int slot, int customerId, double amount) {}

    static List<RebuildCase> all() {
        return Stream.of(IndexKind.SORTED, IndexKind.EQUALITY)
                .flatMap(kind -> Arrays.stream(Place.values()).map(place -> new RebuildCase(kind, place)))
                .toList();
    }

    private Workload workload() {
        String id = (kind + "-" + place).toLowerCase(Locale.ROOT);
        return new Workload(id, id.replace("-", ", "));
    }

    private Workload part(String name) {
        return workload().variant(name.replace(' ', '-'), name);
    }

    void measure(Recorder recorder, Rebuilds rebuilds) {
        if (recorder.wants(workload())) {
            new Run(this, recorder, rebuilds).measure();
        }
    }

    void judge(Targets targets, int rows) {
        targets.atMost(rows, part("apply"), 1e6);
        // One int a row, and a hundredth more for headers.
        targets.atMost(rows, part("output"), 1.01 * Integer.BYTES * rows);
    }

    private static final class Run {
        private final RebuildCase subject;
        private final Recorder recorder;
        private final Rebuilds rebuilds;
        private final ManualExecutor manual = new ManualExecutor();
        private final ColTable<Entry> table;
        private final int rows;
        private final int customers;
        private int writes;

        Run(RebuildCase subject, Recorder recorder, Rebuilds rebuilds) {
            this.subject = subject;
            this.recorder = recorder;
            this.rebuilds = rebuilds;
            this.rows = recorder.rows();
            this.customers = rows / Order.PER_CUSTOMER;
            ColTable.Builder<Entry> builder = rebuilds.builder(
                    Entry.class,
                    subject.place == Place.INLINE ? IndexingPolicy.Mode.SYNC : IndexingPolicy.Mode.BACKGROUND);
            if (subject.place == Place.MANUAL) {
                builder.executor(manual);
            }
            this.table = (subject.kind == IndexKind.SORTED
                            ? builder.sortedIndex("amount")
                            : builder.equalityIndex("customerId"))
                    .build();
            table.replaceAll(Generated.list(rows, row -> entry(row, row)));
        }

        private Entry entry(int slot, long seed) {
            return new Entry(slot, Generated.below(customers, 0, seed), Order.amountOf(seed));
        }

        void measure() {
            // A small table needs many rounds before the compiler has caught up.
            int shots = Math.max(5, 10_000_000 / rows);
            recorder.repeat(shots, this::full);
            recorder.repeat(shots, shot -> {
                write(SMALL_WRITE_ROWS);
                recorder.clockRun(subject.part("small total"), this::rebuild);
                addTime("small merge", fresh().lastMergeTime());
            });
            if (subject.place == Place.MANUAL) {
                recorder.repeat(3, shot -> stale());
            }
        }

        private void full(int shot) {
            largeWrite();
            // A query inside a write falls back like any other, but starts no rebuild.
            double expected = table.writeAndGet(transaction ->
                    recorder.clock(subject.part("fallback query"), () -> digest(transaction.where(probe(shot)))));
            recorder.clockRun(subject.part("total"), this::rebuild);
            IndexDiagnostics index = fresh();
            addTime("sort", index.lastSortTime());
            addTime("merge", index.lastMergeTime());
            addTime("validation", index.lastValidationTime());
            addTime("apply", index.lastApplyTime());
            recorder.add(subject.part("output"), Unit.BYTES, (double) index.bytes());
            recorder.add(subject.part("scratch"), Unit.BYTES, (double) index.lastScratchBytes());
            Recorder.require(digest(table.where(probe(shot))) == expected, "the index to give the fallback's answer");
        }

        /** Times what a job still does after a large write has overtaken it. */
        private void stale() {
            long discards = index().staleDiscardCount();
            largeWrite();
            rebuilds.request(table, SchedulerDecision.SCHEDULED);
            manual.runNext();
            largeWrite();
            recorder.clockRun(subject.part("stale discard"), manual::runAll);
            Recorder.require(index().staleDiscardCount() == discards + 1, "one stale discard");
            table.rebuildIndexes();
        }

        private void rebuild() {
            switch (subject.place) {
                case INLINE -> table.rebuildIndexes();
                case MANUAL -> {
                    rebuilds.request(table, SchedulerDecision.SCHEDULED);
                    manual.runAll();
                }
                case WORKERS -> rebuilds.runOnWorkers(table);
            }
        }

        private void largeWrite() {
            long generation = index().generation();
            write(rows / 10);
            Recorder.require(index().generation() > generation, "a write too large for the change log");
        }

        /** Gives new values to a stretch of rows. */
        private void write(int count) {
            long salt = (long) ++writes * rows;
            int first = Generated.below(rows - count, 1, writes);
            table.where(col(Entry::slot).between(first, first + count - 1))
                    .update(entry -> entry(entry.slot(), salt + entry.slot()));
        }

        private Condition<Entry> probe(int shot) {
            double low = Order.MAX_AMOUNT * Generated.fraction(2, shot);
            return subject.kind == IndexKind.SORTED
                    ? col(Entry::amount).between(low, low + Order.MAX_AMOUNT * 100 / rows)
                    : col(Entry::customerId).eq(Generated.below(customers, 2, shot));
        }

        private static double digest(ReadQuery<Entry> query) {
            return query.list().hashCode();
        }

        private void addTime(String part, Duration time) {
            recorder.add(subject.part(part), Unit.NANOSECONDS, (double) time.toNanos());
        }

        private IndexDiagnostics index() {
            return table.diagnostics().indexes().get(0);
        }

        private IndexDiagnostics fresh() {
            IndexDiagnostics index = index();
            Recorder.require(index.state() == IndexState.FRESH, "a fresh index, got " + index.state());
            return index;
        }
    }
}
