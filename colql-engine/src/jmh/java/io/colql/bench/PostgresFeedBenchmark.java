package io.colql.bench;

import static io.colql.Columns.col;
import static java.nio.charset.StandardCharsets.UTF_8;

import io.colql.ColTable;
import io.colql.EqualityIndex;
import io.colql.PrimaryKey;
import io.colql.SortedIndex;
import io.colql.feed.Follower;
import io.colql.feed.PostgresFeed;
import io.colql.internal.table.TableAccess;
import it.unimi.dsi.fastutil.longs.LongArrayList;
import java.lang.management.ManagementFactory;
import java.nio.ByteBuffer;
import java.sql.Connection;
import java.sql.DriverManager;
import java.sql.PreparedStatement;
import java.sql.SQLException;
import java.sql.Statement;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Properties;
import java.util.Random;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.atomic.AtomicLongArray;
import java.util.concurrent.locks.LockSupport;
import java.util.function.IntSupplier;
import org.postgresql.PGConnection;
import org.postgresql.replication.PGReplicationStream;

/**
 * Measures the PostgreSQL feed on a throw-away server: {@code .ci/feeds bench [latency] [catch-up] [reads] [idle] [load]}. The
 * first argument is the server's URL.
 */
public final class PostgresFeedBenchmark {
    public record Offer(
            @PrimaryKey long id,
            @EqualityIndex int category,
            @SortedIndex long cents,
            String name) {}

    private static final int ROWS = 200_000;
    private static final int CATEGORIES = 1000;
    private static final long MILLISECOND = TimeUnit.MILLISECONDS.toNanos(1);

    private final String url;

    private PostgresFeedBenchmark(String url) {
        this.url = url;
    }

    public static void main(String[] arguments) throws Exception {
        PostgresFeedBenchmark benchmark = new PostgresFeedBenchmark(arguments[0]);
        List<String> asked = List.of(arguments).subList(1, arguments.length);
        for (String name : asked.isEmpty() ? List.of("latency", "catch-up", "reads", "idle", "load") : asked) {
            benchmark.createTables();
            switch (name) {
                case "latency" -> benchmark.latency();
                case "catch-up" -> benchmark.catchUp();
                case "reads" -> benchmark.reads();
                case "idle" -> benchmark.idle();
                case "load" -> new PostgresLoadBenchmark(arguments[0]).run();
                default -> throw new IllegalArgumentException("No benchmark is called " + name);
            }
        }
    }

    private void createTables() throws SQLException {
        execute("drop publication if exists colql; drop table if exists offers, others");
        for (String table : List.of("offers", "others")) {
            execute("create table " + table
                    + " (id int8 primary key, category int, cents int8, name text) with (fillfactor = 70)");
            execute("insert into " + table + " select n, random() * " + (CATEGORIES - 1)
                    + ", random() * 1e6, 'Offer ' || n from generate_series(1, " + ROWS + ") n; analyze " + table);
        }
        execute("create publication colql for table offers, others");
    }

    private void execute(String sql) throws SQLException {
        try (Connection connection = DriverManager.getConnection(url);
                Statement statement = connection.createStatement()) {
            statement.execute(sql);
        }
    }

    private Follower follow(ColTable<Offer> table, String name) {
        Follower follower = Follower.start(table, PostgresFeed.of(url, new Properties(), name));
        follower.catchUp().join();
        table.rebuildIndexes();
        return follower;
    }

    private interface Tick {
        void run(PreparedStatement statement, int tick) throws SQLException;
    }

    /** Commits a statement 1,000 times a second, on another thread, and gives the rate that it reached. */
    private CompletableFuture<Double> everyMillisecond(int ticks, String sql, Tick tick) {
        return CompletableFuture.supplyAsync(() -> {
            try (Connection connection = DriverManager.getConnection(url);
                    PreparedStatement statement = connection.prepareStatement(sql)) {
                long start = System.nanoTime();
                for (int i = 0; i < ticks; i++) {
                    LockSupport.parkNanos(start + i * MILLISECOND - System.nanoTime());
                    tick.run(statement, i);
                    statement.execute();
                }
                return ticks * 1e9 / (System.nanoTime() - start);
            } catch (SQLException e) {
                throw new IllegalStateException(e);
            }
        });
    }

    /** From just before an update is sent, so it includes the commit, to the first query that sees it. */
    private void latency() {
        int warmUp = 5000;
        int ticks = warmUp + 10_000;
        ColTable<Offer> offers = ColTable.of(Offer.class);
        AtomicLongArray sent = new AtomicLongArray(ticks);
        LongArrayList nanos = new LongArrayList();
        try (Follower follower = follow(offers, "offers")) {
            CompletableFuture<Double> rate =
                    everyMillisecond(ticks, "update offers set cents = -1 where id = ?", (statement, tick) -> {
                        statement.setLong(1, scattered(tick));
                        sent.set(tick, System.nanoTime());
                    });
            for (int tick = 0; tick < ticks && !rate.isCompletedExceptionally(); tick++) {
                while (offers.findByKey(scattered(tick)).orElseThrow().cents() != -1) {
                    LockSupport.parkNanos(MILLISECOND / 10);
                }
                if (tick >= warmUp) {
                    nanos.add(System.nanoTime() - sent.get(tick));
                }
            }
            System.out.printf(
                    "commit to visible at %.0f changes/s: median %.2f ms, p99 %.2f ms%n",
                    rate.join(), percentile(nanos, 0.5) / 1e6, percentile(nanos, 0.99) / 1e6);
            requireNoReload(follower);
        }
    }

    private static long scattered(int tick) {
        return 1 + tick * 7919L % ROWS;
    }

    private static double percentile(LongArrayList values, double share) {
        values.unstableSort(null);
        return values.getLong((int) (values.size() * share));
    }

    private static void requireNoReload(Follower follower) {
        if (follower.status().reloads() != 1) {
            throw new IllegalStateException("The feed reloaded: " + follower.status());
        }
    }

    /**
     * Both readers get the same backlog, one after the other: transactions of 80 scattered updates, 10 inserts and 10
     * deletes. The first 200,000 changes are not timed, since the feed has buffered some of them while it was held back.
     */
    private void catchUp() throws SQLException {
        int untimed = 200_000;
        int changes = untimed + 1_000_000;
        ColTable<Offer> offers = ColTable.of(Offer.class);
        try (Follower follower = follow(offers, "offers");
                Connection bare = DriverManager.getConnection(
                        url + "&replication=database&assumeMinServerVersion=10&preferQueryMode=simple");
                Statement statement = bare.createStatement()) {
            Map<Long, Offer> map = new HashMap<>();
            offers.query().list().forEach(offer -> map.put(offer.id(), offer));
            statement.execute("CREATE_REPLICATION_SLOT bare TEMPORARY LOGICAL pgoutput NOEXPORT_SNAPSHOT");
            CompletableFuture<Void> release = holdBack(offers);
            execute("""
                    do $$ begin for t in 0..%d loop
                        update offers set cents = random() * 1e6, category = random() * %d where id = any (array(
                            select 1 + (t * 80 + n) * 7919::int8 %% %d from generate_series(0, 79) n));
                        insert into offers select 1e6 + t * 20 + n, n, t, 'New ' || t || n from generate_series(0, 9) n;
                        delete from offers where id between 1e6::int8 + greatest(t - 1, 0) * 20 + 5 and 1e6::int8 + t * 20 + 4;
                        commit;
                    end loop; end $$""".formatted(changes / 100, CATEGORIES - 1, ROWS));

            BareReader reader = new BareReader(bare, map);
            reader.read(untimed);
            long start = System.nanoTime();
            reader.read(changes - untimed);
            double bareRate = (changes - untimed) * 1e9 / (System.nanoTime() - start);
            reader.read(90); // There is one transaction more, and the first deleted nothing.

            release.complete(null);
            long first = awaitApplied(follower, untimed);
            start = System.nanoTime();
            long last = awaitApplied(follower, changes);
            double rate = (last - first) * 1e9 / (System.nanoTime() - start);
            follower.catchUp().join();
            requireNoReload(follower);
            if (offers.size() != map.size()
                    || !offers.query().list().stream().allMatch(offer -> offer.equals(map.get(offer.id())))) {
                throw new IllegalStateException("The table and the map differ");
            }
            System.out.printf(
                    "catching up: %.0f changes/s, a bare reader %.0f, ratio %.2f%n", rate, bareRate, rate / bareRate);
        }
    }

    /** Takes the table's write lock until the future is completed. */
    private static CompletableFuture<Void> holdBack(ColTable<Offer> table) {
        CompletableFuture<Void> held = new CompletableFuture<>();
        CompletableFuture<Void> release = new CompletableFuture<>();
        Thread holder = new Thread(() -> TableAccess.of(table).writer().maintain(draft -> {
            held.complete(null);
            release.join();
            return 0;
        }));
        holder.setDaemon(true);
        holder.start();
        held.join();
        return release;
    }

    private static long awaitApplied(Follower follower, long changes) {
        while (follower.status().applied() < changes) {
            requireNoReload(follower);
            LockSupport.parkNanos(MILLISECOND);
        }
        return follower.status().applied();
    }

    /** The least that a program can do: the driver's stream, a parser for this one table, and a map. */
    private static final class BareReader {
        private final PGReplicationStream stream;
        private final Map<Long, Offer> map;

        BareReader(Connection connection, Map<Long, Offer> map) throws SQLException {
            this.map = map;
            this.stream = connection
                    .unwrap(PGConnection.class)
                    .getReplicationAPI()
                    .replicationStream()
                    .logical()
                    .withSlotName("bare")
                    .withSlotOption("proto_version", 1)
                    .withSlotOption("publication_names", "colql")
                    .start();
        }

        void read(int changes) throws SQLException {
            for (int left = changes; left > 0; ) {
                ByteBuffer in = stream.read();
                byte type = in.get();
                if (type == 'I' || type == 'U' || type == 'D') {
                    in.position(in.position() + Integer.BYTES + 1 + Short.BYTES);
                    long id = Long.parseLong(text(in));
                    if (type == 'D') {
                        map.remove(id);
                    } else {
                        map.put(id, new Offer(id, Integer.parseInt(text(in)), Long.parseLong(text(in)), text(in)));
                    }
                    left--;
                }
            }
        }

        private static String text(ByteBuffer in) {
            in.get();
            int length = in.getInt();
            String text = new String(in.array(), in.arrayOffset() + in.position(), length, UTF_8);
            in.position(in.position() + length);
            return text;
        }
    }

    /** The same reads of one table, by turns while the feed changes that table and while it changes another. */
    private void reads() {
        ColTable<Offer> offers = ColTable.of(Offer.class);
        Random random = new Random(17);
        Map<String, IntSupplier> reads = new LinkedHashMap<>();
        reads.put(
                "by key",
                () -> offers.findByKey(1L + random.nextInt(ROWS)).orElseThrow().category());
        reads.put(
                "20 of a category",
                () -> offers.where(col(Offer::category).eq(random.nextInt(CATEGORIES)))
                        .limit(20)
                        .list()
                        .size());
        reads.put(
                "20 from a price",
                () -> offers.where(col(Offer::cents).gte((long) random.nextInt(900_000)))
                        .orderBy(col(Offer::cents).asc())
                        .limit(20)
                        .list()
                        .size());
        Map<String, LongArrayList> nanos = new HashMap<>();
        double slowest = Double.MAX_VALUE;
        try (Follower first = follow(offers, "offers");
                Follower second = follow(ColTable.of(Offer.class), "others")) {
            for (int turn = 0; turn < 6; turn++) {
                String table = turn % 2 == 0 ? "offers" : "others";
                offers.rebuildIndexes();
                String sql = "update " + table + " set cents = random() * 1e6, category = random() * "
                        + (CATEGORIES - 1) + " where id = any (array(select 1 + (? + n) * 7919::int8 % " + ROWS
                        + " from generate_series(0, 9) n))";
                CompletableFuture<Double> rate =
                        everyMillisecond(5000, sql, (statement, tick) -> statement.setInt(1, tick * 10));
                String suffix = turn < 2 ? "warm-up" : table;
                while (!rate.isDone()) {
                    reads.forEach((name, read) -> {
                        long start = System.nanoTime();
                        if (read.getAsInt() < 0) {
                            throw new IllegalStateException("A wrong answer");
                        }
                        long took = System.nanoTime() - start;
                        nanos.computeIfAbsent(name + suffix, key -> new LongArrayList())
                                .add(took);
                    });
                    LockSupport.parkNanos(MILLISECOND / 4);
                }
                slowest = turn < 2 ? slowest : Math.min(slowest, 10 * rate.join());
                first.catchUp().join();
            }
            requireNoReload(first);
            requireNoReload(second);
        }
        for (String name : reads.keySet()) {
            LongArrayList changed = nanos.get(name + "offers");
            LongArrayList quiet = nanos.get(name + "others");
            System.out.printf(
                    "%s at %.0f changes/s: p99 %.0f us against %.0f, ratio %.1f; median %.0f us against %.0f%n",
                    name,
                    slowest,
                    percentile(changed, 0.99) / 1e3,
                    percentile(quiet, 0.99) / 1e3,
                    percentile(changed, 0.99) / percentile(quiet, 0.99),
                    percentile(changed, 0.5) / 1e3,
                    percentile(quiet, 0.5) / 1e3);
        }
    }

    private void idle() throws InterruptedException {
        try (Follower follower = follow(ColTable.of(Offer.class), "offers")) {
            long start = System.nanoTime();
            long before = cpuOfFeeds();
            TimeUnit.SECONDS.sleep(10);
            System.out.printf(
                    "idle: %.2f%% of a core%n", 100.0 * (cpuOfFeeds() - before) / (System.nanoTime() - start));
            requireNoReload(follower);
        }
    }

    private static long cpuOfFeeds() {
        return Thread.getAllStackTraces().keySet().stream()
                .filter(thread -> thread.getName().matches("colql-(feed|postgres)-.*"))
                .mapToLong(thread -> ManagementFactory.getThreadMXBean().getThreadCpuTime(thread.getId()))
                .sum();
    }
}
