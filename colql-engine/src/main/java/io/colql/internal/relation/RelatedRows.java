package io.colql.internal.relation;

import io.colql.internal.index.Access;
import io.colql.internal.operand.Evaluator;
import io.colql.internal.plan.Plan;
import io.colql.internal.scan.Once;
import io.colql.internal.scan.Runs;
import io.colql.internal.storage.CellVector;
import io.colql.internal.storage.Frame;
import io.colql.internal.storage.Layout;
import io.colql.internal.storage.Masks;
import io.colql.internal.util.PerThread;
import io.colql.internal.util.TupleNumbers;
import it.unimi.dsi.fastutil.ints.Int2ObjectOpenHashMap;
import it.unimi.dsi.fastutil.ints.IntArrayList;
import it.unimi.dsi.fastutil.longs.LongArrays;
import java.util.Arrays;
import java.util.Objects;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/**
 * Gives each row here its place in a summary of the rows there. Any thread may ask.
 *
 * @param <S> what a summary holds for its keys, by their numbers
 */
final class RelatedRows<S> {
    /** The number of a row whose value overflows. One without related rows has -1. */
    static final int OVERFLOW = -2;

    private final OtherRows other;
    private final KeyReader reader;
    private final Visit visit;
    private final Function<Runs, Keyed<S>> summarizer;
    private final Once<Summary<S>> whole = new Once<>();

    private final PerThread<Probed<S>> probed = new PerThread<>(Probed::new);

    /** The summaries of one thread's last page and of all its listed rows, whose readers often come back for one row. */
    private static final class Probed<S> {
        private final Int2ObjectOpenHashMap<Summary<S>> byRow = new Int2ObjectOpenHashMap<>();
        private int page = Frame.LISTED;
        private long[] mask = LongArrays.EMPTY_ARRAY;
        private @Nullable Summary<S> ofPage;

        void put(Frame frame, Summary<S> summary) {
            if (frame.pageIndex() != Frame.LISTED) {
                page = frame.pageIndex();
                mask = frame.mask().clone();
                ofPage = summary;
                return;
            }
            for (int i = 0; i < frame.size(); i++) {
                byRow.put(frame.row(i), summary);
            }
        }

        @Nullable
        Summary<S> get(int row) {
            return Layout.pageOf(row) == page && Masks.get(mask, Layout.offsetOf(row)) ? ofPage : byRow.get(row);
        }
    }

    record Keyed<S>(KeyMap keys, S values) {}

    /**
     * @param overflowing the keys that have a row whose value overflows; null if there is none
     * @param anyKeyOverflows whether a row's key does, so that it might belong to any row here
     */
    record Summary<S>(KeyMap keys, S values, @Nullable KeyMap overflowing, boolean anyKeyOverflows) {
        int find(long[] tuple) {
            return anyKeyOverflows || (overflowing != null && overflowing.find(tuple) >= 0)
                    ? OVERFLOW
                    : keys.find(tuple);
        }

        boolean hasOverflows() {
            return anyKeyOverflows || overflowing != null;
        }
    }

    /** One row's summary, which is null if its key is, and its number there. */
    record Place<S>(@Nullable Summary<S> summary, int number) {
        S values() {
            return Objects.requireNonNull(summary).values();
        }
    }

    RelatedRows(OtherRows other, Evaluator here, int rowCost, Function<Runs, Keyed<S>> summarizer) {
        Link link = other.related().link();
        this.other = other;
        this.reader = new KeyReader(link.keys(), here, link.otherKeys(), other.evaluator());
        this.visit = new Visit(other, here.store(), rowCost);
        this.summarizer = summarizer;
    }

    OtherRows other() {
        return other;
    }

    KeyReader reader() {
        return reader;
    }

    Visit visit() {
        return visit;
    }

    Summary<S> whole() {
        return whole.get(() -> {
            Plan plan = other.planAll();
            visit.noteWhole(plan);
            return summarize(other.all(plan));
        });
    }

    private Summary<S> summarize(OtherRows.Found found) {
        Keyed<S> keyed = summarizer.apply(found.rows());
        int[] rows = found.overflowing();
        if (rows.length == 0) {
            return new Summary<>(keyed.keys(), keyed.values(), null, false);
        }
        boolean inKey =
                Arrays.stream(other.keys()).anyMatch(key -> Arrays.stream(rows).anyMatch(key::overflows));
        return new Summary<>(
                keyed.keys(), keyed.values(), inKey ? null : other.numberKeys(rows, new int[rows.length]), inKey);
    }

    /** Returns the whole summary if it is made or there is no other way. Computed keys there have no cells before. */
    @Nullable
    Summary<S> settled() {
        return visit.canProbe() ? whole.getIfMade() : whole();
    }

    private Summary<S> covering(long[][] keys, int count, boolean ofPage) {
        Access access = visit.probe(keys, count, ofPage);
        if (access == null) {
            return whole();
        }
        IntArrayList candidates = new IntArrayList((int) access.matches());
        access.addCandidates(candidates);
        return summarize(other.among(candidates));
    }

    /** Writes the numbers of a frame's rows to a vector's cells, and returns the summary that they are in. */
    Summary<S> find(Frame frame, CellVector out) {
        visit.noteAsked(frame.size());
        Summary<S> summary = settled();
        long[][] keys = reader.read(frame, out);
        if (summary == null) {
            summary = probe(frame, keys, out);
        }
        long[] numbers = out.cells();
        if (summary.hasOverflows()) {
            long[] tuple = new long[keys.length];
            for (int i = 0; i < frame.size(); i++) {
                numbers[i] = summary.find(TupleNumbers.tupleAt(keys, i, tuple));
            }
        } else {
            summary.keys().find(keys, frame.size(), numbers);
        }
        for (int i = 0; out.hasNulls() && i < frame.size(); i++) {
            if (out.isNull(i)) {
                numbers[i] = out.mayOverflow() && reader.overflows(frame.row(i)) ? OVERFLOW : -1;
            }
        }
        out.clearNulls();
        if (summary.hasOverflows()) {
            out.noteOverflow();
        }
        return summary;
    }

    private Summary<S> probe(Frame frame, long[][] keys, CellVector absent) {
        long[][] present = new long[keys.length][frame.size()];
        int count = 0;
        for (int i = 0; i < frame.size(); i++) {
            for (int part = 0; part < keys.length; part++) {
                present[part][count] = keys[part][i];
            }
            count += absent.isNull(i) ? 0 : 1;
        }
        Summary<S> summary = covering(present, count, frame.pageIndex() != Frame.LISTED);
        probed.get().put(frame, summary);
        return summary;
    }

    Place<S> find(int row) {
        Summary<S> summary = settled();
        long[] tuple = reader.read(row);
        if (tuple == null) {
            return new Place<>(null, reader.overflows(row) ? OVERFLOW : -1);
        }
        if (summary == null) {
            summary = probed.get().get(row);
        }
        if (summary == null) {
            visit.noteAsked(1);
            long[][] key = new long[tuple.length][];
            Arrays.setAll(key, part -> new long[] {tuple[part]});
            summary = covering(key, 1, false);
            probed.get().byRow.put(row, summary);
        }
        return new Place<>(summary, summary.find(tuple));
    }
}
