package io.colql.feed;

import io.colql.ColqlException;
import io.colql.ErrorCode;
import io.colql.internal.feed.TableSink;
import io.colql.internal.load.LoadSettings;
import io.colql.internal.postgres.Database;
import io.colql.internal.postgres.Login;
import io.colql.internal.postgres.TableSettings;
import io.colql.internal.util.Arguments;
import java.time.ZoneId;
import java.util.Properties;
import java.util.function.Supplier;
import javax.sql.DataSource;

/**
 * Follows a table of PostgreSQL 14 or later by logical replication. It needs pgjdbc. It is immutable: each setting
 * returns a new feed.
 *
 * <p>Columns are matched and values are converted as by {@link io.colql.source.Jdbc}. All feeds of one database share
 * one temporary replication slot and two connections, and a transaction shows in all their tables at once. A feed
 * changes nothing in the database. If some set-up is missing there, it fails with {@code FEED_SETUP} and the SQL to
 * run.
 */
public final class PostgresFeed implements Feed {
    private final Supplier<Login> login;
    private final TableSettings settings;

    private PostgresFeed(Supplier<Login> login, TableSettings settings) {
        this.login = login;
        this.settings = settings;
    }

    /**
     * Returns the feed of a table, named as in SQL. A pooled connection cannot replicate, so each time the feed
     * connects it copies the URL, user, password and properties of the data source, and takes on the role and the
     * search path of one of its connections.
     *
     * @throws ColqlException {@code INVALID_ARGUMENT} if the data source does not tell its URL, as those of HikariCP,
     *     Tomcat, pgjdbc and Spring do
     */
    public static PostgresFeed of(DataSource dataSource, String table) {
        Login.of(Arguments.present(dataSource, "data source"));
        return of(() -> Login.of(dataSource), table);
    }

    /**
     * Returns the feed of a table, named as in SQL, given pgjdbc's URL and properties such as {@code user} and {@code
     * password}.
     */
    public static PostgresFeed of(String url, Properties properties, String table) {
        Login fixed = new Login(Arguments.present(url, "URL"), Arguments.present(properties, "properties"));
        return of(() -> fixed, table);
    }

    private static PostgresFeed of(Supplier<Login> login, String table) {
        Arguments.check(!Arguments.present(table, "table name").isBlank(), "a table's name cannot be blank");
        return new PostgresFeed(login, new TableSettings(table, "colql", LoadSettings.DEFAULTS));
    }

    /** Names the publication that has the table. The default is {@code colql}. */
    public PostgresFeed publication(String name) {
        Arguments.check(!Arguments.present(name, "publication").isBlank(), "a publication's name cannot be blank");
        return new PostgresFeed(login, new TableSettings(settings.table(), name, settings.load()));
    }

    /** Sets the zone that relates times without an offset to instants. The default is UTC. */
    public PostgresFeed zone(ZoneId zone) {
        return with(settings.load().withZone(zone));
    }

    /** Lets the database's table lack nullable columns, which are then filled with nulls. */
    public PostgresFeed allowMissingColumns() {
        return with(settings.load().withMissingColumnsAllowed());
    }

    private PostgresFeed with(LoadSettings load) {
        return new PostgresFeed(login, new TableSettings(settings.table(), settings.publication(), load));
    }

    @Override
    public void run(FeedSink sink) throws Exception {
        try {
            Class.forName("org.postgresql.Driver", false, PostgresFeed.class.getClassLoader());
        } catch (ClassNotFoundException e) {
            String remedy = "add the dependency org.postgresql:postgresql";
            throw new FeedException(ErrorCode.FEED_SETUP, sink.table(), "PostgreSQL's driver is missing", remedy, e);
        }
        Database.follow(login.get(), settings, TableSink.of(sink));
    }
}
