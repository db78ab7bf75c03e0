package io.colql.feed.kafka;

import static java.nio.charset.StandardCharsets.UTF_8;

import io.colql.ColTable;
import io.colql.PrimaryKey;
import io.colql.SortedIndex;
import io.colql.feed.Follower;
import io.colql.feed.KafkaFeed;
import java.io.BufferedReader;
import java.io.IOException;
import java.io.InputStream;
import java.io.InputStreamReader;
import java.io.OutputStream;
import java.io.UncheckedIOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardCopyOption;
import java.util.HashMap;
import java.util.Map;
import java.util.TreeMap;
import java.util.concurrent.Executors;
import java.util.concurrent.ScheduledExecutorService;
import java.util.concurrent.TimeUnit;

/**
 * An application that follows a topic, keeps a snapshot and reads all the while. It answers each line of input with its
 * reloads and its rows, once it has caught up. It exits if it ever reads an aborted row, or a row older than before.
 */
public final class Instance {
    /** A version rises with each write, and is negative in a transaction that aborts. */
    record Account(@PrimaryKey int id, @SortedIndex long version) {}

    private final ColTable<Account> accounts = ColTable.of(Account.class);
    private final Map<Integer, Long> newest = new HashMap<>();
    private final Path snapshot;

    private Instance(Path snapshot) {
        this.snapshot = snapshot;
    }

    public static void main(String[] args) throws IOException {
        new Instance(Path.of(args[2])).run(KafkaFeed.of(Map.of("bootstrap.servers", args[0]), args[1]));
        Runtime.getRuntime().halt(0);
    }

    @SuppressWarnings("FutureReturnValueIgnored") // A failure ends the process.
    private void run(KafkaFeed feed) throws IOException {
        if (Files.exists(snapshot)) {
            try (InputStream in = Files.newInputStream(snapshot)) {
                accounts.restore(in);
            }
        }
        Follower follower = Follower.start(accounts, feed);
        ScheduledExecutorService timer = Executors.newSingleThreadScheduledExecutor();
        timer.scheduleWithFixedDelay(orExit(this::read), 0, 5, TimeUnit.MILLISECONDS);
        timer.scheduleWithFixedDelay(orExit(this::save), 0, 200, TimeUnit.MILLISECONDS);

        BufferedReader requests = new BufferedReader(new InputStreamReader(System.in, UTF_8));
        while (requests.readLine() != null) {
            orExit(() -> Broker.get(follower.catchUp())).run();
            Map<Integer, Long> rows = new TreeMap<>();
            accounts.query().forEach(account -> rows.put(account.id(), account.version()));
            System.out.println(follower.status().reloads() + "\n" + rows);
        }
    }

    private void read() {
        accounts.query().forEach(account -> {
            if (account.version() < newest.getOrDefault(account.id(), 0L)) {
                throw new AssertionError("Read " + account + " after version " + newest.get(account.id()));
            }
            newest.put(account.id(), account.version());
        });
    }

    private void save() {
        Path temporary = snapshot.resolveSibling(snapshot.getFileName() + ".tmp");
        try {
            try (OutputStream out = Files.newOutputStream(temporary)) {
                accounts.writeTo(out);
            }
            Files.move(temporary, snapshot, StandardCopyOption.ATOMIC_MOVE);
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }

    @SuppressWarnings("CatchAndPrintStackTrace")
    private static Runnable orExit(Runnable work) {
        return () -> {
            try {
                work.run();
            } catch (Throwable failure) {
                failure.printStackTrace();
                Runtime.getRuntime().halt(1);
            }
        };
    }
}
