package io.colql.internal.spring.loading;

import io.colql.ColTable;
import io.colql.ColqlException;
import io.colql.ColumnType;
import io.colql.ErrorCode;
import io.colql.Schema;
import io.colql.feed.FeedException;
import io.colql.internal.spring.config.SourceProperties;
import io.colql.internal.spring.config.TableProperties;
import io.colql.internal.spring.config.TableSettings;
import io.colql.internal.spring.config.TableSetupException;
import java.io.IOException;
import java.io.InputStream;
import java.nio.file.Files;
import java.nio.file.InvalidPathException;
import java.nio.file.Path;
import java.sql.SQLException;
import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.atomic.AtomicReference;
import java.util.function.BooleanSupplier;
import org.jspecify.annotations.Nullable;

/** Gives a new table its first rows: from its snapshot if there is one, since that is quicker, or else its source. */
public final class TableLoader {
    private final SourceResolver sources;
    private final Background background;
    private final Map<Path, String> snapshotOwners = new ConcurrentHashMap<>();

    public TableLoader(SourceResolver sources, Background background) {
        this.sources = sources;
        this.background = background;
    }

    /** Returns the columns of a table's source or, if that is out of reach, damaged or empty, those of its snapshot. */
    public Schema inferSchema(TableSettings settings) {
        SourceProperties properties = settings.source();
        Schema schema;
        try {
            schema = properties == null ? null : sources.inferSchema(settings, properties);
        } catch (ColqlException e) {
            boolean passing = e.code() == ErrorCode.IO_ERROR || e.code() == ErrorCode.INVALID_SOURCE;
            schema = passing ? schemaOfSnapshot(settings.snapshot()) : null;
            if (schema == null) {
                throw loadFailure(settings, e);
            }
        }
        if (schema == null) {
            throw settings.mistake(
                    "has no columns, and they can be inferred only from a file or a database.",
                    "Declare them under %s, or give a @ColqlTable record this table's name.",
                    "columns",
                    null);
        }
        Schema saved = lacksTypes(schema) ? schemaOfSnapshot(settings.snapshot()) : null;
        return saved != null && saved.names().equals(schema.names()) ? saved : schema;
    }

    /** Returns whether these are the columns that a file without rows gives. */
    private static boolean lacksTypes(Schema schema) {
        return schema.names().stream().map(schema::type).allMatch(ColumnType.STRING.nullable()::equals);
    }

    private static @Nullable Schema schemaOfSnapshot(TableProperties.@Nullable Snapshot snapshot) {
        if (snapshot == null) {
            return null;
        }
        try (InputStream in = Files.newInputStream(Path.of(snapshot.path()))) {
            return ColTable.read(in).schema();
        } catch (IOException | InvalidPathException | ColqlException unusable) {
            return null;
        }
    }

    /** Fills a table, unless its first load is to run in the background, and returns what keeps it up from then on. */
    public Upkeep fill(ColTable<?> table, TableSettings settings) {
        SourceProperties source = settings.source();
        FeedSource feed = source == null ? null : sources.resolveFeed(settings, source);
        if (source != null && feed != null) {
            return follow(table, settings, source, feed);
        }
        Refresher refresher =
                source == null ? null : new Refresher(table, sources.resolve(settings, source), source, background);
        Upkeep upkeep =
                new Upkeep(refresher, null, restore(table, settings, () -> refresher == null || refresher.hasLoaded()));
        if (refresher != null
                && source != null
                && !upkeep.ready()
                && source.startup() == SourceProperties.Startup.BLOCKING) {
            try {
                refresher.load();
            } catch (ColqlException e) {
                throw loadFailure(settings, e);
            }
        }
        return upkeep;
    }

    private Upkeep follow(ColTable<?> table, TableSettings settings, SourceProperties properties, FeedSource source) {
        // A followed table refuses a restore, so that comes first.
        AtomicReference<@Nullable FeedKeeper> started = new AtomicReference<>();
        SnapshotKeeper snapshot = restore(table, settings, () -> {
            FeedKeeper feed = started.get();
            return feed != null && feed.status().ready();
        });
        FeedKeeper feed;
        try {
            feed = new FeedKeeper(table, source, properties, background);
        } catch (ColqlException e) {
            throw settings.mistake(
                    "cannot follow its source. " + e.getMessage(),
                    "Give it a key: mark its record's components with @PrimaryKey, or set %s.",
                    "key",
                    e);
        }
        started.set(feed);
        background.onClose(feed::stop);
        if (properties.startup() == SourceProperties.Startup.BLOCKING) {
            awaitReady(feed, settings, snapshot != null && snapshot.restored());
        }
        return new Upkeep(null, feed, snapshot);
    }

    /** A table with restored rows can serve them until its source is back, so a break does not stop start-up. */
    private static void awaitReady(FeedKeeper feed, TableSettings settings, boolean restored) {
        String correct = "Correct the source or the settings under " + settings.prefix() + ".source";
        String action =
                correct + ". To start without the source, set " + settings.prefix() + ".source.startup=background.";
        String problem;
        try {
            feed.awaitReady();
            return;
        } catch (FeedKeeper.Unreachable e) {
            if (restored) {
                return;
            }
            problem = String.valueOf(e.getMessage());
        } catch (FeedException e) {
            problem = e.getMessage();
            if (e.remedy() != null) {
                // The message ends with the remedy too, for the log. In the report it is the action.
                problem = String.valueOf(problem).replace("; to mend it: " + e.remedy(), ".");
                action = "To mend it: " + e.remedy();
            } else if (e.place() != null) {
                action = correct + ". To go on without such changes, set " + settings.prefix()
                        + ".source.on-error=skip.";
            }
        } catch (InterruptedException e) {
            Thread.currentThread().interrupt();
            problem = "The wait was interrupted.";
        }
        feed.stop();
        // Without its cause, which Boot may log whole, and which may quote a row or a password.
        throw new TableSetupException("Table '" + settings.name() + "' cannot follow its source. " + problem, action);
    }

    private @Nullable SnapshotKeeper restore(ColTable<?> table, TableSettings settings, BooleanSupplier loaded) {
        TableProperties.Snapshot snapshot = settings.snapshot();
        if (snapshot == null) {
            return null;
        }
        try {
            SnapshotFile file = SnapshotFile.prepare(Path.of(snapshot.path()));
            claim(file, settings);
            SnapshotKeeper keeper = new SnapshotKeeper(table, file, snapshot.interval(), loaded, background);
            try {
                if (file.exists()) {
                    keeper.restore();
                }
            } catch (RuntimeException e) {
                // Not only ColQL refuses a file: so may a record's constructor that has become stricter.
                boolean unread = e instanceof ColqlException coded && coded.code() == ErrorCode.IO_ERROR;
                // Without a source the file may be the only copy of the rows, so starting empty would hide their loss.
                if (settings.source() == null || unread) {
                    throw settings.mistake(
                            "cannot be restored from " + file.path() + ". " + e.getMessage(),
                            "Put back a good copy of the file, move it away to start without it, or change %s.",
                            "snapshot.path",
                            e);
                }
                keeper.setAside(e);
            }
            return keeper;
        } catch (IOException | InvalidPathException e) {
            throw settings.mistake(
                    "cannot use its snapshot file: " + e + ".",
                    "Set %s to a file that the application may read and replace.",
                    "snapshot.path",
                    e);
        }
    }

    private void claim(SnapshotFile file, TableSettings settings) {
        String owner = snapshotOwners.computeIfAbsent(file.path(), path -> settings.name());
        if (!owner.equals(settings.name())) {
            throw settings.mistake(
                    "has the same snapshot file as table '" + owner + "'.", "Change %s.", "snapshot.path", null);
        }
    }

    private static TableSetupException loadFailure(TableSettings settings, ColqlException failure) {
        // Class 42 is a mistake in the query itself. Other messages may hold the connection's credentials.
        String advice = failure.getCause() instanceof SQLException e
                        && String.valueOf(e.getSQLState()).startsWith("42")
                ? ": " + e.getMessage()
                : "";
        return settings.mistake(
                "cannot be loaded from its source. " + failure.getMessage() + advice,
                "Correct the source or the settings under %s, where a setting such as nullValues is the key"
                        + " null-values. To start without the source, declare the columns and set %s.startup=background.",
                "source",
                failure);
    }
}
