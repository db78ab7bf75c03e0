package io.colql.internal.postgres;

import io.colql.ErrorCode;
import io.colql.feed.FeedException;
import io.colql.internal.feed.ReloadNeeded;
import io.colql.internal.feed.TableSink;
import java.nio.ByteBuffer;
import java.sql.SQLException;
import java.util.List;
import java.util.Objects;
import java.util.concurrent.BlockingQueue;
import java.util.concurrent.LinkedBlockingQueue;
import java.util.concurrent.atomic.AtomicReference;
import org.jspecify.annotations.Nullable;

/**
 * One run of one table's feed. Its own thread loads it and then only waits, while the stream's thread does the rest. A
 * failure of its own ends it alone, and leaves the stream to the other tables.
 */
final class Member {
    private static final long NONE = -1;

    @FunctionalInterface
    interface Step {
        void run() throws SQLException;
    }

    /** A request to its own thread: to load, or with no origin to look at why it has ended. */
    private record Request(Slot.@Nullable Origin origin, Runnable done) {}

    private final Login login;
    private final Viewpoint viewpoint;
    private final TableSettings settings;
    private final TableSink sink;
    private final SourceTable source;
    private final DefinitionWatch definition;
    private final TableReader reader;
    private final RowFetcher fetcher;
    private final BlockingQueue<Request> requests = new LinkedBlockingQueue<>();
    private final AtomicReference<@Nullable Throwable> end = new AtomicReference<>();
    private volatile boolean loading;
    private @Nullable ChangeDecoder decoder;

    /** It has had every transaction that committed before this LSN. */
    private long lsn;

    /** Whether the stream's present transaction is new to it. */
    private boolean takesTransaction;

    private long transaction;

    /** The description that the decoder was made from, if the present transaction brought it. */
    private @Nullable ByteBuffer described;

    // A wait to catch up: the sink's mark, and the LSN to pass.
    private long mark = NONE;
    private long barrier = Long.MAX_VALUE;

    /** Inspects a table, and fails with what the database lacks to have it followed. */
    Member(Sql sql, Login login, TableSettings settings, TableSink sink, Connections.Lease connections)
            throws SQLException {
        this.login = login;
        this.settings = settings;
        this.sink = sink;
        this.viewpoint = Viewpoint.find(sql, login.pool(), sink.table());
        // In one snapshot, so that the definition is the one that has passed the inspection.
        sql.execute("begin isolation level repeatable read, read only");
        this.source = new Inspection(sql, settings, sink).run();
        this.definition = new DefinitionWatch(sql, source, settings, viewpoint.role(), sink);
        sql.execute("rollback");
        this.reader = new TableReader(login, viewpoint, source, settings.load(), sink, connections);
        this.fetcher = new RowFetcher(login, viewpoint, source);
    }

    Login login() {
        return login;
    }

    Viewpoint viewpoint() {
        return viewpoint;
    }

    TableSink sink() {
        return sink;
    }

    String publication() {
        return settings.publication();
    }

    int oid() {
        return source.oid();
    }

    /** One stream has the publications of all its tables, and the server sends each change in only one way. */
    void checkCanShareStreamWith(Member other) {
        if (source.rivals().contains(other.publication())
                || other.source.rivals().contains(publication())) {
            throw new FeedException(
                    ErrorCode.FEED_SETUP,
                    sink.table(),
                    "the table '" + other.sink.table() + "' follows " + other.source.name()
                            + " through the publication "
                            + other.publication() + ", and one stream cannot serve both: one publication names the"
                            + " other's changes by a partitioned table, or has other columns",
                    "let both use one publication; for a partition, follow its table with keepOnly",
                    null);
        }
    }

    /** Runs a step unless it has ended, and ends it if that fails. */
    void attempt(Step step) {
        try {
            if (isActive()) {
                step.run();
            }
        } catch (SQLException | RuntimeException failure) {
            end(failure);
        }
    }

    /** A step that is under way may still finish, but can commit nothing once the run's sink has closed. */
    void end(Throwable reason) {
        if (end.compareAndSet(null, reason)) {
            requests.add(new Request(null, () -> {}));
        }
    }

    boolean isActive() {
        return end.get() == null;
    }

    boolean isLoading() {
        return loading && isActive();
    }

    void askToLoad(Slot.Origin origin, Runnable done) {
        loading = true;
        requests.add(new Request(origin, done));
    }

    /** The work of its own thread. It always ends by throwing why the table cannot go on. */
    void loadWhenAskedUntilEnded() throws Exception {
        try (fetcher) {
            for (Request request = requests.take(); request.origin() != null; request = requests.take()) {
                load(request.origin());
                loading = false;
                request.done().run();
            }
        }
        Throwable reason = Objects.requireNonNull(end.get());
        if (reason instanceof Error error) {
            throw error;
        }
        throw (Exception) reason;
    }

    private void load(Slot.Origin origin) throws SQLException, InterruptedException {
        sink.activity("waiting for other tables of the database to load");
        reader.loadAll(origin.snapshot(), definition);
        sink.confirm(origin.nanos());
        sink.activity("catching up");
        lsn = origin.lsn();
        decoder = null;
        mark = NONE;
        barrier = Long.MAX_VALUE;
    }

    void checkCatalog(Sql sql) throws SQLException {
        definition.check(sql);
    }

    /** Returns whether someone waits for it to catch up, and it is not already on its way. */
    boolean wantsBarrier() {
        return mark == NONE && sink.isAwaited();
    }

    void takeMark() {
        mark = sink.mark();
    }

    void awaitBarrier(long barrierLsn) {
        barrier = barrierLsn;
    }

    /** The server describes a table anew after it was altered, even if alike, and so before a change that could meet old rows. */
    void describe(Sql sql, ByteBuffer relation) throws SQLException {
        // It comes again for each partition. The transaction has ended, so one look at the catalog shows all that it
        // did.
        if (relation.equals(described)) {
            return;
        } else if (described == null) {
            if (!sql.awaitVisible(transaction)) {
                reloadFor("a transaction's changes to the catalog cannot be seen yet");
            }
            definition.check(sql);
        }
        described = relation.duplicate();
        List<Message.Column> columns = Message.columns(relation);
        checkIdentity(columns);
        decoder = new ChangeDecoder(sql, source, columns, settings.load(), sink, definition, fetcher);
    }

    /** Hears which partition the next change is made in. That one's identity decides what the change holds. */
    void describePartition(int oid, ByteBuffer relation) {
        if (takesTransaction) {
            definition.checkPartition(oid, transaction);
            checkIdentity(Message.columns(relation));
        }
    }

    private void checkIdentity(List<Message.Column> columns) {
        List<String> identity = columns.stream()
                .filter(Message.Column::inIdentity)
                .map(Message.Column::name)
                .toList();
        if (!identity.containsAll(source.key())) {
            throw new ReloadNeeded("the replica identity has changed");
        }
    }

    /** After a change of slots, the new one repeats transactions that the old one brought. */
    void begin(long id, long commitLsn, Object place) {
        transaction = id;
        described = null;
        takesTransaction = commitLsn >= lsn;
        sink.at(place);
    }

    void change(byte type, ByteBuffer message) throws SQLException {
        if (takesTransaction) {
            Objects.requireNonNull(decoder).read(type, message, transaction);
        }
    }

    /** Ends it for something in the present transaction, unless it has had that one. */
    void reloadFor(String reason) {
        if (takesTransaction) {
            throw new ReloadNeeded(reason);
        }
    }

    /** Returns whether it has had no transaction beyond an LSN. One that an older stream brought along may have. */
    boolean isNotAheadOf(long streamLsn) {
        return lsn <= streamLsn;
    }

    /** Hears that its rows now show all that committed before an LSN, and so at a {@link System#nanoTime}. */
    void committed(long endLsn, long nanos) {
        lsn = endLsn;
        fetcher.committed();
        sink.confirm(nanos);
        if (lsn > barrier) {
            sink.caughtUp(mark);
            mark = NONE;
            barrier = Long.MAX_VALUE;
        }
    }
}
