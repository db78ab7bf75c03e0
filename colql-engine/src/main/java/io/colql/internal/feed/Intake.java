package io.colql.internal.feed;

import io.colql.ColqlException;
import io.colql.ErrorCode;
import io.colql.feed.FeedException;
import io.colql.internal.write.Write;
import io.colql.internal.write.Writer;
import java.util.Collections;
import java.util.List;
import java.util.Map;
import java.util.NavigableMap;
import java.util.function.Consumer;
import java.util.function.IntConsumer;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/**
 * The edits that wait for one table, and what becomes of each when they are committed: it is applied, skipped or held
 * back, or it stops the feed.
 *
 * <p>A source that brings changes out of order may give a row a unique value before it takes that value from another.
 * For such a source a conflicting edit is <b>held back</b>: it stays at the head of the batch, and is tried again with
 * each commit, until the feed says that it has waited long enough.
 */
final class Intake {
    /**
     * Whom an intake answers to.
     *
     * @param checkOpen throws once the run has ended. It is called under the table's lock
     * @param skipped hears of each refused edit; null if one stops the feed
     * @param applied hears how many edits a commit applied
     */
    record Owner(Runnable checkOpen, @Nullable Consumer<FeedException> skipped, IntConsumer applied) {}

    /** Why one of several intakes cannot go on. */
    record Failure(Intake intake, RuntimeException cause) {}

    /** The place of an edit that was held back at some {@link System#nanoTime}. */
    private record Held(Object place, long since) {
        @Override
        public String toString() {
            return place.toString();
        }
    }

    private final Destination<?> destination;
    private final Owner owner;
    private Batch batch = new Batch();
    private NavigableMap<Integer, Exception> refused = Collections.emptyNavigableMap();
    private boolean holdsBack;

    /** An edit that was held back before this time has had its chance. */
    private long patientSince = System.nanoTime();

    Intake(Destination<?> destination, Owner owner) {
        this.destination = destination;
        this.owner = owner;
    }

    Batch batch() {
        return batch;
    }

    /** Returns the edits that wait, and forgets them. */
    Batch takeBatch() {
        Batch taken = batch;
        batch = new Batch();
        return taken;
    }

    void holdBackConflicts(boolean holds) {
        holdsBack = holds;
    }

    /** Makes the next commit apply or refuse the edits that were held back before a {@link System#nanoTime}. */
    void stopHoldingBefore(long nanos) {
        patientSince = nanos;
    }

    boolean holdsEditFromBefore(long nanos) {
        return batch.size() > 0 && batch.place(0) instanceof Held held && held.since() - nanos < 0;
    }

    /** Commits the batch of this table alone, or throws why the feed must stop. */
    void commit(@Nullable String position) {
        Failure failure = commit(List.of(this), position, Write::publish);
        if (failure != null) {
            throw failure.cause();
        }
    }

    /**
     * Commits the batches of several tables, which hold the same transactions of one source, as one write. If a table
     * stops at a transaction, the write has only those before it, and the other tables' batches keep the rest.
     *
     * @return null if all was committed, or else the table that cannot go on
     */
    static @Nullable Failure commit(List<Intake> intakes, @Nullable String position, Consumer<Write> publish) {
        int transactions = Batch.ALL;
        Failure stop = null;
        List<Intake> writing = intakes.size() == 1
                ? intakes
                : intakes.stream().filter(intake -> intake.batch.size() > 0).toList();
        try (Write write = Write.begin(writing.stream().map(Intake::writer).toList())) {
            int table = 0;
            while (table < writing.size()) {
                Intake intake = writing.get(table);
                int edit;
                try {
                    edit = intake.prepare(write, table, transactions, position);
                } catch (RuntimeException failure) {
                    return new Failure(intake, failure);
                }
                if (edit < 0) {
                    table++;
                } else {
                    // All tables start again, with only the transactions before that edit's.
                    stop = new Failure(intake, intake.failureAt(edit));
                    transactions = intake.batch.transactionOf(edit);
                    IntStream.rangeClosed(0, table).forEach(write::discard);
                    table = 0;
                }
            }
            publish.accept(write);
        }
        for (Intake intake : intakes) {
            intake.committed(transactions);
        }
        return stop;
    }

    private Writer<?> writer() {
        return destination.table().writer();
    }

    /** Drafts the batch's first transactions. Returns the first edit that stops the feed, or -1. */
    private int prepare(Write write, int table, int transactions, @Nullable String position) {
        owner.checkOpen().run();
        boolean stops = owner.skipped() == null;
        refused = new Applier<>(destination, batch, batch.endOf(transactions), write, table).apply(stops);
        boolean whole = transactions == Batch.ALL;
        for (Map.Entry<Integer, Exception> refusal : refused.entrySet()) {
            if (isHeldBack(refusal)) {
                whole = false;
            } else if (stops) {
                return refusal.getKey();
            }
        }
        // Otherwise the old position stays true, since going on from there repeats changes and misses none.
        if (whole) {
            write.draft(table).moveTo(position);
        }
        return -1;
    }

    private boolean isHeldBack(Map.Entry<Integer, Exception> refusal) {
        return holdsBack
                && refusal.getValue() instanceof ColqlException coded
                && coded.code() == ErrorCode.DUPLICATE_KEY
                && refused.size() <= Batch.FULL_EDITS / 2
                && !(batch.place(refusal.getKey()) instanceof Held held && held.since() - patientSince < 0);
    }

    private void committed(int transactions) {
        Batch rest = new Batch();
        Consumer<FeedException> skipped = owner.skipped();
        for (Map.Entry<Integer, Exception> refusal : refused.entrySet()) {
            Object place = batch.place(refusal.getKey());
            if (isHeldBack(refusal)) {
                rest.add(
                        batch.edit(refusal.getKey()),
                        place instanceof Held ? place : new Held(place, System.nanoTime()));
            } else if (skipped != null) {
                skipped.accept(failureAt(refusal.getKey()));
            }
        }
        owner.applied().accept(batch.endOf(transactions) - refused.size());
        rest.addFrom(batch, transactions);
        batch = rest;
        refused = Collections.emptyNavigableMap();
    }

    private FeedException failureAt(int edit) {
        return Failures.ofChange(
                destination.shape().table(),
                batch.place(edit),
                refused.floorEntry(edit).getValue());
    }
}
