package io.colql.internal.write;

import io.colql.ColqlException;
import io.colql.ErrorCode;
import io.colql.internal.storage.Store;
import io.colql.internal.storage.StoreEditor;
import io.colql.internal.util.Ticker;
import io.colql.internal.version.Publisher;
import io.colql.internal.version.Version;
import it.unimi.dsi.fastutil.ints.IntList;
import java.util.Set;
import java.util.concurrent.CancellationException;
import java.util.concurrent.ConcurrentHashMap;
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

    /** The threads that are loading new rows off to the side. They hold no lock, but are inside a write. */
    private final Set<Thread> loaders = ConcurrentHashMap.newKeySet();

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
        long rows = writeLocally(draft -> draft.run(statement));
        report(statement, rows);
        return rows;
    }

    /** Runs a statement of the table's own upkeep, such as a change of its indexes or an expiry. */
    public long maintain(Statement statement) {
        long rows = write(draft -> draft.run(statement));
        report(statement, rows);
        return rows;
    }

    /** Runs the statements of a function as one write, unless one of them, or the function, fails. */
    public <R extends @Nullable Object> R transact(Function<? super WriteScope<T>, R> body) {
        return writeLocally(draft -> {
            R result = new OpenTransaction<>(context, draft).run(body);
            kept.note(this, draft, body);
            return result;
        });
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
        return write(draft -> {
            checkNotFollowed();
            draft.moveTo(position.get());
            long rows = draft.reload(reload);
            kept.missed().forEach(body -> new OpenTransaction<>(context, draft).run(body));
            return rows;
        });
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
            }
            return follower;
        });
    }

    /** Runs a feed's statement, which brings the rows to a position, unless a last check throws. */
    public void feed(Object follower, Statement statement, @Nullable String position, Runnable lastCheck) {
        writeAs(follower, position, draft -> {
            draft.run(statement);
            lastCheck.run();
        });
    }

    /** Replaces all rows with those that a feed has gathered. Their indexes are built without the lock. */
    public void feedRows(Object follower, Store rows, @Nullable String position) {
        Reload reload = Reload.of(context, rows);
        reload.buildIndexesOf(version());
        writeAs(follower, position, draft -> draft.reload(reload));
    }

    private void writeAs(Object follower, @Nullable String position, Consumer<Draft> work) {
        write(draft -> {
            if (!follower.equals(publisher.follower())) {
                throw new CancellationException("The feed was closed");
            }
            draft.moveTo(position);
            work.accept(draft);
            return follower;
        });
    }

    /** Runs a write of the application's. Rows that it changes are no longer those of any position. */
    private <R extends @Nullable Object> R writeLocally(Function<Draft, R> work) {
        return write(draft -> {
            checkNotFollowed();
            R result = work.apply(draft);
            if (draft.version().position() != null && draft.hasChangedRows()) {
                draft.moveTo(null);
            }
            return result;
        });
    }

    private void checkNotFollowed() {
        if (publisher.follower() != null) {
            String detail =
                    "the table follows a feed, which alone changes its rows; write to the feed's source instead";
            throw new ColqlException(ErrorCode.FOLLOWED_TABLE, shape().table(), null, detail, null);
        }
    }

    /** Drafts and validates, publishes, notifies and tidies, all under the lock. */
    private <R extends @Nullable Object> R write(Function<Draft, R> work) {
        checkNotWriting();
        publisher.lock();
        try {
            Version before = version();
            Draft draft;
            R result;
            Commit commit;
            try {
                draft = new Draft(shape().table(), before);
                result = work.apply(draft);
                commit = draft.toCommit(commits + 1);
            } catch (Throwable thrown) {
                before.rollBack();
                throw thrown;
            }
            publisher.publish(draft.version());

            // The write has taken effect, so nothing may be thrown from here on.
            if (commit != null) {
                commits++;
                subscribers.announce(commit);
            }
            tidier.afterWrite(before, commit);
            return result;
        } finally {
            publisher.unlock();
        }
    }

    static void report(Statement statement, long rows) {
        try {
            statement.report(rows);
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
    public boolean isCurrent() {
        return !publisher.isWriting();
    }

    @Override
    public boolean isCommitted() {
        return true;
    }
}
