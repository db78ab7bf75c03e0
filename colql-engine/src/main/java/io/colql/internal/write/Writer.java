package io.colql.internal.write;

import io.colql.ColqlException;
import io.colql.ErrorCode;
import io.colql.internal.index.IndexHandle;
import io.colql.internal.report.LockWait;
import io.colql.internal.storage.Store;
import io.colql.internal.storage.StoreEditor;
import io.colql.internal.util.Ticker;
import io.colql.internal.version.Lockstep;
import io.colql.internal.version.Publisher;
import io.colql.internal.version.Version;
import it.unimi.dsi.fastutil.ints.IntList;
import java.util.List;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.function.Consumer;
import java.util.function.Function;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/** The path of every write to one table. Writers take turns, and readers never wait for them. */
public final class Writer<T> implements WriteScope<T> {

    private final Context<T> context;
    private final Publisher publisher;
    private final Tidier tidier;
    private final Subscribers subscribers;
    private final KeptWrites<T> kept = new KeptWrites<>();
    private final List<Writer<T>> onlyThis = List.of(this);

    /** The threads that are loading new rows off to the side. They hold no lock, but are inside a write. */
    private final Set<Thread> loaders = ConcurrentHashMap.newKeySet();

    private final List<Dependent> dependents = new CopyOnWriteArrayList<>();

    // Guarded by the publisher's lock.
    private long commits;

    public Writer(Context<T> context, Publisher publisher, Ticker ticker) {
        this.context = context;
        this.publisher = publisher;
        this.tidier = new Tidier(context.shape().table(), publisher, context.rebuilder(), ticker);
        this.subscribers = new Subscribers(context.shape().table());
    }

    @Override
    public long execute(Statement statement) {
        long rows;
        Write write = Write.begin(onlyThis);
        try (write) {
            checkNotFollowed();
            rows = write.draft(0).run(statement);
            write.draft(0).dropPositionIfChanged();
            write.publish();
        }
        report(statement, rows, write.lockWait());
        return rows;
    }

    /** Runs a statement of the table's own upkeep, such as a change of its indexes or an expiry. */
    public long maintain(Statement statement) {
        long rows = write(draft -> draft.run(statement));
        report(statement, rows, LockWait.NONE);
        return rows;
    }

    /** Runs the statements of a function as one write, unless one of them, or the function, fails. */
    public <R extends @Nullable Object> R transact(Function<? super WriteScope<T>, R> body) {
        R result;
        Write write = Write.begin(onlyThis);
        try (write) {
            checkNotFollowed();
            result = runOn(write, body);
            kept.note(this, write.draft(0), body);
            write.draft(0).dropPositionIfChanged();
            write.publish();
        }
        write.reportWait("write");
        return result;
    }

    private <R extends @Nullable Object> R runOn(Write write, Function<? super WriteScope<T>, R> body) {
        return new OpenTransaction(onlyThis, write, false).run(transaction -> body.apply(transaction.scopeOf(this)));
    }

    /** Does the same for several different tables. */
    public static <R extends @Nullable Object> R transact(List<Writer<?>> writers, Function<OpenTransaction, R> body) {
        R result;
        Write write = Write.beginUnnested(writers);
        try (write) {
            writers.forEach(Writer::checkNotFollowed);
            result = new OpenTransaction(writers, write, true).run(body);
            for (int table = 0; table < writers.size(); table++) {
                write.draft(table).dropPositionIfChanged();
            }
            write.publish();
        }
        write.reportWait("write");
        return result;
    }

    public KeptWrites<T> kept() {
        return kept;
    }

    /** Loads and indexes without the lock, so that neither writes nor rebuilds wait, and takes it only to swap. */
    @Override
    public long replaceRows(Consumer<StoreEditor> loader) {
        return replaceRows(loader, () -> null);
    }

    /** Replaces all rows, and gives them the position that is known once they are loaded. */
    public long replaceRows(Consumer<StoreEditor> loader, Supplier<@Nullable String> position) {
        checkNotWriting();
        checkNotFollowed();
        Reload reload;
        try {
            loaders.add(Thread.currentThread());
            reload = Reload.of(context, loader);
            reload.buildIndexesOf(version());
        } finally {
            loaders.remove(Thread.currentThread());
        }
        long rows;
        Write write = Write.begin(onlyThis);
        try (write) {
            checkNotFollowed();
            write.draft(0).moveTo(position.get());
            rows = write.draft(0).reload(reload);
            kept.missed().forEach(body -> runOn(write, body));
            write.publish();
        }
        write.reportWait("replaceAll");
        return rows;
    }

    /** Leaves the rows to one feed, until {@link #unfollow}. */
    public void follow(Object follower) {
        write(draft -> {
            checkNotFollowed();
            publisher.setFollower(follower);
            return follower;
        });
    }

    public void unfollow(Object follower) {
        write(draft -> {
            if (follower.equals(publisher.follower())) {
                publisher.setFollower(null);
                Lockstep.forget(publisher);
            }
            return follower;
        });
        Cascade.realign(onlyThis);
    }

    /** Adds an index, unless the table has one like it, and builds it on this thread. */
    public void addIndex(IndexHandle handle) {
        maintain(draft -> {
            if (!draft.version().has(handle.definition())) {
                draft.version()
                        .indexes()
                        .forEach(index -> handle.definition()
                                .checkNamedApartFrom(index.handle().definition()));
                draft.alter(version -> version.plus(handle));
                context.rebuilder().register(handle);
            }
            return 0;
        });
        context.rebuilder().rebuildNow(handle);
    }

    /** Returns the views and watches that take part in its writes. */
    public List<Dependent> dependents() {
        return dependents;
    }

    /** The caller holds the lock, so that no write is half-way. */
    public void addDependent(Dependent dependent) {
        dependents.add(dependent);
    }

    /** It waits for no write, and one that is under way may still reach the dependent. */
    public void removeDependent(Dependent dependent) {
        dependents.remove(dependent);
    }

    /** Returns the statement that replaces all rows with a feed's. Their indexes are built now, without the lock. */
    public Statement replacingWith(Store rows) {
        Reload reload = Reload.of(context, rows);
        reload.buildIndexesOf(version());
        return draft -> draft.reload(reload);
    }

    private void checkNotFollowed() {
        if (publisher.derivation() != null) {
            String detail = "a materialized view always equals its query; write to the query's tables instead";
            throw new ColqlException(ErrorCode.READ_ONLY_VIEW, shape().table(), null, detail, null);
        }
        if (publisher.follower() != null) {
            String detail =
                    "the table follows a feed, which alone changes its rows; write to the feed's source instead";
            throw new ColqlException(ErrorCode.FOLLOWED_TABLE, shape().table(), null, detail, null);
        }
    }

    private <R extends @Nullable Object> R write(Function<Draft, R> work) {
        try (Write write = Write.begin(onlyThis)) {
            R result = work.apply(write.draft(0));
            write.publish();
            return result;
        }
    }

    public long nextCommitNumber() {
        return commits + 1;
    }

    /** Notifies and tidies, still under the lock. It never throws. */
    void published(Version before, @Nullable Commit commit) {
        if (commit != null) {
            commits++;
            subscribers.announce(commit);
        }
        tidier.afterWrite(before, commit);
    }

    @Override
    public Publisher publisher() {
        return publisher;
    }

    static void report(Statement statement, long rows, LockWait wait) {
        try {
            statement.report(rows, wait);
        } catch (OutOfMemoryError | StackOverflowError exhausted) {
            // The write has taken effect, and throwing would say that it had not. Only its report is lost.
        }
    }

    /** Adds a subscriber to all later commits, and first gives it, under the lock, a reset to the rows as they are. */
    public void subscribe(Consumer<Commit> subscriber) {
        write(draft -> {
            subscriber.accept(new Commit(commits, version(), version(), true, IntList.of()));
            subscribers.add(subscriber);
            return subscriber;
        });
    }

    /** Adds a subscriber to the commits after any that is under way. */
    public void subscribeToLater(Consumer<Commit> subscriber) {
        write(draft -> {
            subscribers.add(subscriber);
            return subscriber;
        });
    }

    /** Removes a subscriber, without waiting for a write. It may still hear of one that is under way. */
    public void unsubscribe(Consumer<Commit> subscriber) {
        subscribers.remove(subscriber);
    }

    /** Fails with {@code REENTRANT_WRITE} if this thread is inside a write. */
    public void checkNotWriting() {
        if (publisher.isWriting() || loaders.contains(Thread.currentThread())) {
            throw OpenTransaction.reentrantWrite(shape().table());
        }
    }

    @Override
    public Context<T> context() {
        return context;
    }

    @Override
    public Version version() {
        return publisher.current();
    }

    @Override
    public boolean mayAskForRebuilds() {
        return !publisher.isWriting();
    }

    @Override
    public boolean isCommitted() {
        return true;
    }
}
