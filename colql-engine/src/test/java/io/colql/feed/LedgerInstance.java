package io.colql.feed;

import static java.nio.charset.StandardCharsets.UTF_8;

import io.colql.ColTable;
import io.colql.PrimaryKey;
import io.colql.SortedIndex;
import io.colql.TableView;
import java.io.BufferedReader;
import java.io.IOException;
import java.io.InputStreamReader;
import java.util.List;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.atomic.AtomicLong;
import java.util.concurrent.locks.LockSupport;
import java.util.stream.Stream;

/**
 * An application in a JVM of its own, which follows two tables. Every transaction keeps the balances' sum at zero, and a
 * reader prints {@code torn} if it ever sees another. For each line of input it catches up and prints its rows.
 */
final class LedgerInstance {
    record Account(@PrimaryKey long id, @SortedIndex long balance, String note) {}

    record Transfer(@PrimaryKey long id, int amount) {}

    private LedgerInstance() {}

    public static void main(String[] arguments) throws IOException {
        ColTable<Account> accounts = ColTable.of(Account.class);
        ColTable<Transfer> transfers = ColTable.of(Transfer.class);
        List<Follower> followers = List.of(
                Follower.start(accounts, PostgresFeed.of(PostgresServer.database(), "accounts")),
                Follower.start(transfers, PostgresFeed.of(PostgresServer.database(), "transfers")));
        AtomicLong reads = new AtomicLong();
        Thread reader = new Thread(() -> watchSum(accounts, reads));
        reader.setDaemon(true);
        reader.start();

        BufferedReader commands = new BufferedReader(new InputStreamReader(System.in, UTF_8));
        while (commands.readLine() != null) {
            followers.forEach(follower -> Await.done(follower.catchUp()));
            long readsBefore = reads.get();
            Await.until(() -> reads.get() > readsBefore);
            rowsOf(accounts.snapshot(), transfers.snapshot()).forEach(System.out::println);
            System.out.println("end " + followers.get(0).status().applied());
        }
    }

    private static void watchSum(ColTable<Account> accounts, AtomicLong reads) {
        while (accounts.query().list().stream().mapToLong(Account::balance).sum() == 0) {
            reads.incrementAndGet();
            LockSupport.parkNanos(TimeUnit.MILLISECONDS.toNanos(2));
        }
        System.out.println("torn");
    }

    static List<String> rowsOf(TableView<Account> accounts, TableView<Transfer> transfers) {
        return Stream.<Object>concat(
                        accounts.query().orderBy("id").list().stream(), transfers.query().orderBy("id").list().stream())
                .map(Object::toString)
                .toList();
    }
}
