package io.colql.internal.spring.loading;

import io.colql.internal.postgres.SetupGaps;
import io.colql.internal.spring.config.TableSetupException;
import java.util.ArrayList;
import java.util.List;
import java.util.Objects;
import java.util.concurrent.Semaphore;
import java.util.concurrent.TimeUnit;
import java.util.stream.Collectors;

/**
 * Starts the feeds of new tables together, so that they share a slot, load side by side, and fail with one report.
 *
 * <p>Spring makes one bean after another, and each table must be loaded when its bean is done. So a table that follows
 * PostgreSQL has the beans of the others made while it waits, and the last of those starts and awaits them all.
 */
public final class FeedStartup {
    private static final long LOOK_MILLIS = 100;

    private final Runnable makeOtherTables;

    /** The tables that this thread is making, outermost first. */
    private final ThreadLocal<List<FirstLoad>> waiting = ThreadLocal.withInitial(ArrayList::new);

    public FeedStartup(Runnable makeOtherTables) {
        this.makeOtherTables = makeOtherTables;
    }

    /** Returns once the table has been handed over, or stops its feed and fails. */
    void run(FirstLoad table) {
        List<FirstLoad> tables = waiting.get();
        tables.add(table);
        try {
            if (table.followsPostgres()) {
                makeOtherTables.run();
            }
            finish();
        } finally {
            if (tables.remove(table)) {
                table.abandon();
            }
        }
    }

    /** Loads and hands over the tables that this thread is making, if there are any. */
    public void finish() {
        List<FirstLoad> tables = waiting.get();
        // The others start afterwards, since all tables of a slot wait for the slowest.
        List<FirstLoad> blocking = tables.stream().filter(FirstLoad::blocks).toList();
        try {
            Semaphore events = new Semaphore(0);
            blocking.forEach(table -> table.start(events::release));
            while (!blocking.stream().allMatch(FirstLoad::mayServe)) {
                look(blocking, events);
                if (blocking.stream().anyMatch(FirstLoad::hasFailed)) {
                    throw checkAll(tables, events);
                }
            }
        } catch (InterruptedException e) {
            Thread.currentThread().interrupt();
            throw new TableSetupException("The wait for " + names(blocking) + " was interrupted.", "Start again.");
        }
        while (!tables.isEmpty()) {
            tables.get(0).handOver();
            tables.remove(0);
        }
    }

    private static void look(List<FirstLoad> tables, Semaphore events) throws InterruptedException {
        if (events.tryAcquire(LOOK_MILLIS, TimeUnit.MILLISECONDS)) {
            events.drainPermits();
        }
        tables.forEach(FirstLoad::look);
    }

    /** Waits for each table's inspection, but for no load, and returns the report of all that failed. */
    private static TableSetupException checkAll(List<FirstLoad> tables, Semaphore events) throws InterruptedException {
        tables.forEach(table -> table.start(events::release));
        while (!tables.stream().allMatch(FirstLoad::isChecked)) {
            look(tables, events);
        }
        List<FirstLoad> failed = tables.stream().filter(FirstLoad::hasFailed).toList();
        List<String> actions = new ArrayList<>();
        failed.stream()
                .map(FirstLoad::advice)
                .filter(Objects::nonNull)
                .distinct()
                .forEach(actions::add);
        List<String> remedies = SetupGaps.remediesFor(
                failed.stream().flatMap(table -> table.refusal().stream()).toList());
        if (!remedies.isEmpty()) {
            // It comes last and on lines of its own, to be copied and run.
            actions.add("To mend it: " + (remedies.size() > 1 ? "\n" : "") + String.join("\n", remedies));
        }
        // Without a cause, which Boot may log whole, and which may quote a row or a password.
        return new TableSetupException(
                failed.stream().map(FirstLoad::problem).collect(Collectors.joining("\n")), String.join("\n", actions));
    }

    private static List<String> names(List<FirstLoad> tables) {
        return tables.stream().map(FirstLoad::name).toList();
    }
}
