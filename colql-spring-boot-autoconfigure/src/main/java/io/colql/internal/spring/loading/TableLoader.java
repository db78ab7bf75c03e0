package io.colql.internal.spring.loading;

import io.colql.ColTable;
import io.colql.ColqlException;
import io.colql.ColumnType;
import io.colql.ErrorCode;
import io.colql.Schema;
import io.colql.internal.spring.config.SourceProperties;
import io.colql.internal.spring.config.TableSettings;
import io.colql.internal.spring.config.TableSetupException;
import io.colql.internal.table.TableAccess;
import java.io.IOException;
import java.io.InputStream;
import java.nio.file.Files;
import java.nio.file.InvalidPathException;
import java.nio.file.Path;
import java.sql.SQLException;
import java.time.Instant;
import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.atomic.AtomicReference;
import java.util.function.BooleanSupplier;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/** Gives a new table its first rows: from its snapshot if there is one, since that is quicker, or else its source. */
public final class TableLoader {
    private final SourceResolver sources;
    private final Background background;
    private final FeedStartup startup;
    private final Map<Path, String> snapshotOwners = new ConcurrentHashMap<>();

    public TableLoader(SourceResolver sources, Background background, FeedStartup startup) {
        this.startup = startup;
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
            schema = passing ? schemaOfSnapshot(settings.snapshotPath()) : null;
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
        Schema saved = lacksTypes(schema) ? schemaOfSnapshot(settings.snapshotPath()) : null;
        return saved != null && saved.names().equals(schema.names()) ? saved : schema;
    }

    /** Returns whether these are the columns that a file without rows gives. */
    private static boolean lacksTypes(Schema schema) {
        return schema.names().stream().map(schema::type).allMatch(ColumnType.STRING.nullable()::equals);
    }

    private static @Nullable Schema schemaOfSnapshot(@Nullable String path) {
        if (path == null) {
            return null;
        }
        try (InputStream in = Files.newInputStream(Path.of(path))) {
            return ColTable.read(in).schema();
        } catch (IOException | InvalidPathException | ColqlException unusable) {
            return null;
        }
    }

    /**
     * Fills a table, unless its first load is to run in the background, and gives its owner what keeps it up from then
     * on. That happens on this thread, and before this returns.
     */
    public void fill(ColTable<?> table, TableSettings settings, Consumer<Upkeep> owner) {
        SourceProperties source = settings.source();
        FeedSource feed = source == null ? null : sources.resolveFeed(settings, source);
        if (source != null && feed != null) {
            follow(table, settings, source, feed, owner);
        } else {
            owner.accept(load(table, settings, source));
        }
    }

    private Upkeep load(ColTable<?> table, TableSettings settings, @Nullable SourceProperties source) {
        Refresher refresher =
                source == null ? null : new Refresher(table, sources.resolve(settings, source), source, background);
        Upkeep upkeep =
                new Upkeep(refresher, null, restore(table, settings, () -> refresher == null || refresher.hasLoaded()));
        if (refresher != null && !upkeep.ready() && settings.startup() == SourceProperties.Startup.BLOCKING) {
            try {
                refresher.load();
            } catch (ColqlException e) {
                throw loadFailure(settings, e);
            }
        }
        return upkeep;
    }

    private void follow(
            ColTable<?> table,
            TableSettings settings,
            SourceProperties properties,
            FeedSource source,
            Consumer<Upkeep> owner) {
        // A followed table refuses a restore, so that comes first.
        AtomicReference<@Nullable FeedKeeper> started = new AtomicReference<>();
        SnapshotKeeper snapshot = restore(table, settings, () -> {
            FeedKeeper feed = started.get();
            return feed != null && feed.status().ready();
        });
        startup.run(new FirstLoad(
                table,
                settings,
                source,
                snapshot != null && snapshot.restored(),
                () -> {
                    FeedKeeper feed = startFeed(table, settings, properties, source);
                    started.set(feed);
                    return feed;
                },
                feed -> owner.accept(new Upkeep(null, feed, snapshot))));
    }

    private FeedKeeper startFeed(
            ColTable<?> table, TableSettings settings, SourceProperties properties, FeedSource source) {
        try {
            FeedKeeper feed = new FeedKeeper(table, source, properties, background);
            background.onClose(feed::stop);
            return feed;
        } catch (ColqlException e) {
            throw settings.mistake(
                    "cannot follow its source. " + e.getMessage(),
                    "Give it a key: mark its record's components with @PrimaryKey, or set %s.",
                    "key",
                    e);
        }
    }

    private @Nullable SnapshotKeeper restore(ColTable<?> table, TableSettings settings, BooleanSupplier loaded) {
        String path = settings.snapshotPath();
        if (path == null) {
            return null;
        }
        try {
            SnapshotFile file = SnapshotFile.prepare(Path.of(path));
            claim(file, settings);
            SnapshotKeeper keeper = new SnapshotKeeper(table, file, settings.snapshotInterval(), loaded, background);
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
            Instant written = keeper.restoredFileTime();
            if (written != null
                    && settings.source() != null
                    && TableAccess.of(table).sourceMoment() == null) {
                // The file does not say how old its rows are, so its own time is all that is known.
                TableAccess.of(table).takeSourceMomentFrom(() -> written);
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
