package io.colql.bench;

import static io.colql.Columns.col;

import io.colql.ColTable;
import io.colql.ColqlType;
import io.colql.EqualityIndex;
import io.colql.PrimaryKey;
import io.colql.SortedIndex;
import io.colql.feed.FeedStatus;
import io.colql.feed.Follower;
import io.colql.feed.PostgresFeed;
import java.io.IOException;
import java.io.OutputStream;
import java.lang.management.ManagementFactory;
import java.math.BigDecimal;
import java.nio.file.Path;
import java.sql.Connection;
import java.sql.DriverManager;
import java.sql.SQLException;
import java.sql.Statement;
import java.time.Instant;
import java.util.Arrays;
import java.util.Properties;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.atomic.AtomicLong;
import java.util.concurrent.locks.LockSupport;
import org.postgresql.PGConnection;

/** Measures the PostgreSQL feed's loads beside a bare binary {@code COPY}: {@code .ci/feeds bench load}. */
public final class PostgresLoadBenchmark {
    public enum Status {
        OPEN,
        PAID,
        SHIPPED
    }

    public record Sale(
            @PrimaryKey long id,
            @EqualityIndex int buyer,
            int store,
            Status status,
            @ColqlType("decimal(2)") BigDecimal amount,
            double weight,
            @SortedIndex Instant placed,
            String note) {}

    private static final int ROWS = 2_000_000;
    private static final int CHANGED = 100;
    private static final int ROUNDS = 5;
    private static final int SMALL_HEAP_MB = 48;

    private final String url;

    PostgresLoadBenchmark(String url) {
        this.url = url;
    }

    /** Runs in the JVM with the small heap. */
    public static void main(String[] arguments) {
        ColTable<Sale> sales =
                ColTable.builder(Sale.class).keepOnly(col(Sale::store).eq(1)).build();
        long start = System.nanoTime();
        try (Follower follower = new PostgresLoadBenchmark(arguments[0]).follow(sales)) {
            follower.catchUp().join();
            System.out.printf(
                    "in a heap of %d MB, keepOnly is ready with %d rows in %.1f s%n",
                    SMALL_HEAP_MB, sales.size(), (System.nanoTime() - start) / 1e9);
        }
    }

    void run() throws Exception {
        execute("""
                drop publication if exists colql; drop table if exists sales; drop type if exists status;
                create type status as enum ('OPEN', 'PAID', 'SHIPPED');
                create table sales (id int8 primary key, buyer int, store int, status status, amount numeric(10, 2),
                    weight float8, placed timestamptz, note text);
                insert into sales select n, random() * 1e5, n %% 100, (enum_range(null::status))[1 + n %% 3], random() * 1e3,
                    random(), timestamptz '2024-01-01' + random() * interval '365 days', 'Note ' || (random() * 1e9)::int
                    from generate_series(1, %d) n;
                create publication colql for table sales""".formatted(ROWS));
        execute("vacuum analyze sales");
        double[] bare = new double[ROUNDS];
        double[] first = new double[ROUNDS];
        double[] again = new double[ROUNDS];
        for (int round = 0; round < ROUNDS; round++) {
            bare[round] = seconds(this::copy);
            ColTable<Sale> sales = ColTable.of(Sale.class);
            long start = System.nanoTime();
            try (Follower follower = follow(sales)) {
                follower.catchUp().join();
                first[round] = (System.nanoTime() - start) / 1e9;
                AtomicLong heard = new AtomicLong();
                sales.onChange(changes -> heard.addAndGet(changes.isReset() ? ROWS : changes.size()));
                again[round] = seconds(() -> cutAndChange(follower).join());
                while (heard.get() < CHANGED) {
                    LockSupport.parkNanos(TimeUnit.MILLISECONDS.toNanos(1));
                }
                if (sales.size() != ROWS || heard.get() != CHANGED) {
                    throw new IllegalStateException(sales.size() + " rows, and " + heard + " changes heard of");
                }
                if (round == ROUNDS - 1) {
                    reportPeakHeap(follower);
                }
            }
        }
        System.out.printf(
                "bare COPY %.2f s; first load %.2f s, %.2f times that (in a new JVM %.2f s); after a cut %.2f s, %.2f times%n",
                median(bare),
                median(first),
                median(first) / median(bare),
                first[0],
                median(again),
                median(again) / median(bare));
        loadInSmallHeap();
    }

    private Follower follow(ColTable<Sale> sales) {
        return Follower.start(sales, PostgresFeed.of(url, new Properties(), "sales"));
    }

    /** The changes wait for the commit, which comes after the stream has gone. */
    private CompletableFuture<Void> cutAndChange(Follower follower) throws SQLException {
        execute("update sales set weight = weight + 1 where id in (select n * " + ROWS / CHANGED
                + " from generate_series(1, " + CHANGED + ") n);"
                + " select pg_terminate_backend(pid) from pg_stat_replication");
        while (follower.status().state() == FeedStatus.State.LIVE) {
            Thread.onSpinWait();
        }
        return follower.catchUp();
    }

    /** Collects garbage again and again during a reload, which so takes longer than the timed ones. */
    private void reportPeakHeap(Follower follower) throws SQLException {
        long before = liveBytes();
        long peak = before;
        for (CompletableFuture<Void> done = cutAndChange(follower); !done.isDone(); ) {
            LockSupport.parkNanos(TimeUnit.MILLISECONDS.toNanos(50));
            peak = Math.max(peak, liveBytes());
        }
        System.out.printf(
                "live heap %d MB, and at most %.2f times that after a cut%n", before >> 20, (double) peak / before);
    }

    private static long liveBytes() {
        System.gc();
        return ManagementFactory.getMemoryMXBean().getHeapMemoryUsage().getUsed();
    }

    private void loadInSmallHeap() throws SQLException, IOException, InterruptedException {
        execute("update sales set note = note || repeat('x', 1600) where id <= " + ROWS / 8);
        System.out.printf("a source of %d MB: ", copy() >> 20);
        int status = new ProcessBuilder(
                        Path.of(System.getProperty("java.home"), "bin", "java").toString(),
                        "-Xmx" + SMALL_HEAP_MB + "m",
                        "-XX:+ExitOnOutOfMemoryError",
                        "-cp",
                        System.getProperty("java.class.path"),
                        PostgresLoadBenchmark.class.getName(),
                        url)
                .inheritIO()
                .start()
                .waitFor();
        if (status != 0) {
            throw new IllegalStateException("The load in a small heap failed");
        }
    }

    private long copy() throws SQLException, IOException {
        AtomicLong bytes = new AtomicLong();
        try (Connection connection = DriverManager.getConnection(url)) {
            connection
                    .unwrap(PGConnection.class)
                    .getCopyAPI()
                    .copyOut("copy sales to stdout (format binary)", new OutputStream() {
                        @Override
                        public void write(int one) {
                            write(new byte[1], 0, 1);
                        }

                        @Override
                        public void write(byte[] row, int from, int length) {
                            bytes.setPlain(bytes.getPlain() + length);
                        }
                    });
        }
        return bytes.get();
    }

    private interface Work {
        void run() throws Exception;
    }

    private static double seconds(Work work) throws Exception {
        long start = System.nanoTime();
        work.run();
        return (System.nanoTime() - start) / 1e9;
    }

    private static double median(double[] values) {
        return Arrays.stream(values).sorted().toArray()[values.length / 2];
    }

    private void execute(String sql) throws SQLException {
        try (Connection connection = DriverManager.getConnection(url);
                Statement statement = connection.createStatement()) {
            statement.execute(sql);
        }
    }
}
