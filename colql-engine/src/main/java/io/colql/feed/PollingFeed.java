package io.colql.feed;

import io.colql.internal.feed.Poller;
import io.colql.internal.feed.TableSink;
import io.colql.internal.jdbc.JdbcSource;
import io.colql.internal.util.Arguments;
import io.colql.internal.util.Facades;
import io.colql.source.Jdbc;
import java.sql.SQLException;
import java.time.Duration;
import org.jspecify.annotations.Nullable;

/**
 * Follows any JDBC database, by asking again and again for the rows that have changed. It is immutable: each setting
 * returns a new feed.
 *
 * <p>A poll cannot see a row that is really deleted, an update that leaves the column alone, or a commit later than the
 * {@link #overlap}. A {@linkplain #checkInterval check} of all rows mends those.
 */
public final class PollingFeed implements Feed {
    private final Jdbc all;
    private final String changes;
    private final String column;
    private final @Nullable String deletedColumn;
    private final Duration interval;
    private final Duration overlap;
    private final @Nullable Duration checkInterval;

    private PollingFeed(
            Jdbc all,
            String changes,
            String column,
            @Nullable String deletedColumn,
            Duration interval,
            Duration overlap,
            @Nullable Duration checkInterval) {
        this.all = all;
        this.changes = changes;
        this.column = column;
        this.deletedColumn = deletedColumn;
        this.interval = interval;
        this.overlap = overlap;
        this.checkInterval = checkInterval;
    }

    /**
     * Returns a feed, which runs nothing yet.
     *
     * @param all the query of all rows. Its data source, zone, fetch size and timeout serve both queries
     * @param changes the query of the rows whose column is at least its one {@code ?}
     * @param column a time or a number that each change of a row raises. Both queries must select it
     */
    public static PollingFeed of(Jdbc all, String changes, String column) {
        Arguments.check(
                Arguments.present(changes, "query of changes").contains("?"),
                "the query of changes needs a ?, as in: where updated_at >= ?");
        return new PollingFeed(
                Arguments.present(all, "query of all rows"),
                changes,
                Arguments.present(column, "column name"),
                null,
                Duration.ofSeconds(1),
                Duration.ofSeconds(30),
                null);
    }

    /** Names a column that marks a row as deleted, by anything but null, false or 0. Both queries must select it. */
    public PollingFeed deletedColumn(String name) {
        return new PollingFeed(
                all, changes, column, Arguments.present(name, "column name"), interval, overlap, checkInterval);
    }

    /** Sets the pause between two polls. The default is a second. {@link Follower#catchUp()} polls at once. */
    public PollingFeed interval(Duration pause) {
        Arguments.check(
                Arguments.present(pause, "interval").compareTo(Duration.ZERO) > 0, "an interval must be above zero");
        return new PollingFeed(all, changes, column, deletedColumn, pause, overlap, checkInterval);
    }

    /**
     * Sets how far before the highest time seen each poll starts, so that it finds rows that were committed late. Make
     * it longer than your longest transaction. The default is 30 seconds. It does not apply to a column of numbers, for
     * which each poll reads the highest 100 rows again.
     */
    public PollingFeed overlap(Duration span) {
        Arguments.check(!Arguments.present(span, "overlap").isNegative(), "an overlap cannot be negative");
        return new PollingFeed(all, changes, column, deletedColumn, interval, span, checkInterval);
    }

    /**
     * Sets the pause between checks; zero turns them off. A check runs the query of all rows, compares the result with
     * the table, and commits the differences. Polls go on meanwhile. By default the pause is a minute or the {@link
     * #interval}, whichever is longer, and grows so that checks take at most a twentieth of the time.
     */
    public PollingFeed checkInterval(Duration pause) {
        Arguments.check(!Arguments.present(pause, "interval").isNegative(), "a check's interval cannot be negative");
        return new PollingFeed(all, changes, column, deletedColumn, interval, overlap, pause);
    }

    @Override
    public void run(FeedSink sink) throws SQLException, InterruptedException {
        JdbcSource source = Facades.unwrap(all, JdbcSource.class);
        Poller.Settings settings = new Poller.Settings(
                source.query(), source.load(), changes, column, deletedColumn, interval, overlap, checkInterval);
        new Poller(settings, TableSink.of(sink)).run();
    }
}
