package io.colql.internal.postgres;

import io.colql.ErrorCode;
import io.colql.feed.FeedException;
import io.colql.internal.feed.TableSink;
import io.colql.internal.load.SourceColumns;
import io.colql.internal.postgres.Catalog.Relation;
import io.colql.internal.postgres.SourceTable.Column;
import java.sql.SQLException;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;

/** Checks that the stream will bring every change of a table, and if not, says which SQL would see to it. */
final class Inspection {
    private static final int OLDEST_SERVER = 14;

    private static final String PUBLISHED = """
            from pg_publication_tables t where pubname = ?::name and format('%I.%I', schemaname, tablename) = ?""";

    private final Sql sql;
    private final TableSettings settings;
    private final TableSink sink;
    private final Catalog catalog;

    Inspection(Sql sql, TableSettings settings, TableSink sink) {
        this.sql = sql;
        this.settings = settings;
        this.sink = sink;
        this.catalog = new Catalog(sql, settings);
    }

    /** Describes the table, or fails with {@code FEED_SETUP} or {@code SCHEMA_MISMATCH}. */
    SourceTable run() throws SQLException {
        checkServer();
        List<Relation> relations = catalog.relations();
        if (relations.isEmpty()) {
            throw unfit("the database has no table " + settings.table(), null);
        }
        relations.forEach(this::checkLogged);
        SourceTable table = bind(relations.get(0));
        List<String> key = new ArrayList<>();
        for (int column : sink.keyPositions()) {
            int source = table.sources().get(column);
            if (source == SourceColumns.MISSING) {
                throw unfit(table.name() + " lacks a column of the key " + sink.key(), null);
            }
            key.add(table.columns().get(source).name());
        }
        checkReadable(table);
        // The key comes first: publishing a table without an identity makes the application's own updates fail.
        checkUnique(table, key);
        checkIdentity(relations, key);
        checkPublication(table);
        return table;
    }

    private void checkServer() throws SQLException {
        if (sql.connection().getMetaData().getDatabaseMajorVersion() < OLDEST_SERVER) {
            throw unfit("the feed needs PostgreSQL " + OLDEST_SERVER + " or later", null);
        } else if (sql.holds("pg_is_in_recovery()")) {
            throw unfit("the server is a standby", "connect to the primary, as with targetServerType=primary");
        } else if (!sql.holds("current_setting('wal_level') = 'logical'")) {
            throw unfit(
                    "the server's wal_level is not logical",
                    "ALTER SYSTEM SET wal_level = logical; -- and restart the server");
        }
    }

    private void checkLogged(Relation relation) {
        if (!relation.kind().equals("r") && !relation.kind().equals("p")) {
            throw unfit(relation.name() + " is not a plain or partitioned table, so only polling can follow it", null);
        } else if (!relation.isLogged()) {
            throw unfit(relation.name() + " is not logged", "ALTER TABLE " + relation.name() + " SET LOGGED;");
        }
    }

    private SourceTable bind(Relation root) throws SQLException {
        List<Column> all = catalog.columns();
        SourceColumns names =
                new SourceColumns(root.name(), all.stream().map(Column::name).toList());
        List<Column> taken = new ArrayList<>();
        List<Integer> sources = new ArrayList<>();
        for (int position : names.bind(sink.table(), sink.schema(), settings.load())) {
            sources.add(position == SourceColumns.MISSING ? position : taken.size());
            if (position != SourceColumns.MISSING) {
                taken.add(all.get(position));
            }
        }
        for (Column column : taken) {
            if (column.isGenerated()) {
                throw unfit("the column " + column.name() + " is generated, and the stream leaves those out", null);
            }
        }
        return new SourceTable(root.oid(), root.name(), root.kind().equals("p"), taken, sources, catalog.fingerprint());
    }

    private void checkReadable(SourceTable table) throws SQLException {
        String role = sql.text("select quote_ident(current_user)");
        for (Column column : table.columns()) {
            if (!sql.holds("has_column_privilege(?::text, ?::text, 'select')", table.name(), column.name())) {
                throw unfit(
                        "the role may not read " + table.name(),
                        "GRANT SELECT ON " + table.name() + " TO " + role + ";");
            }
        }
        if (sql.holds("row_security_active(?::text)", table.name())) {
            throw unfit(
                    "row security hides rows of " + table.name() + " from the role, but not from the stream",
                    "ALTER ROLE " + role + " BYPASSRLS;");
        }
    }

    private void checkUnique(SourceTable table, List<String> key) throws SQLException {
        if (catalog.uniqueKeys().stream().noneMatch(key::containsAll)) {
            List<String> quoted = new ArrayList<>();
            for (String column : key) {
                quoted.add(quote(column));
            }
            String columns = " (" + String.join(", ", quoted) + ")";
            boolean hasPrimary = sql.holds(
                    "exists (select from pg_index where indrelid = to_regclass(?) and indisprimary)", table.name());
            throw unfit(
                    table.name() + " has no primary key or unique index within the key" + columns
                            + ", or only a deferrable one",
                    "ALTER TABLE " + table.name() + (hasPrimary ? " ADD UNIQUE" : " ADD PRIMARY KEY") + columns + ";");
        }
    }

    private void checkIdentity(List<Relation> relations, List<String> key) {
        String remedy = relations.stream()
                .filter(relation ->
                        !relation.hasFullIdentity() && !relation.identity().containsAll(key))
                .map(relation -> "ALTER TABLE " + relation.name() + " REPLICA IDENTITY FULL;")
                .collect(Collectors.joining(" "));
        if (!remedy.isEmpty()) {
            throw unfit(
                    "the replica identity does not cover the key, so a delete would not say which row it means",
                    remedy);
        }
    }

    private void checkPublication(SourceTable table) throws SQLException {
        String name = quote(settings.publication());
        String alter = "ALTER PUBLICATION " + name;
        String viaRoot = "(publish_via_partition_root = true);";
        if (!publicationHas("true")) {
            throw unfit(
                    "the database has no publication " + name,
                    "CREATE PUBLICATION " + name + " FOR TABLE " + table.name()
                            + (table.isPartitioned() ? " WITH " + viaRoot : ";"));
        } else if (!publicationHas("pubinsert and pubupdate and pubdelete and pubtruncate")) {
            throw unfit(
                    "the publication " + name + " leaves out some kinds of change",
                    alter + " SET (publish = 'insert, update, delete, truncate');");
        } else if (table.isPartitioned() && !publicationHas("pubviaroot")) {
            throw unfit("the publication " + name + " names changes by their partitions", alter + " SET " + viaRoot);
        } else if (!sql.holds("exists (select " + PUBLISHED + ")", settings.publication(), table.name())) {
            throw unfit(
                    "the publication " + name + " lacks " + table.name(), alter + " ADD TABLE " + table.name() + ";");
        } else if (isNarrowed(table)) {
            throw unfit(
                    "the publication " + name + " has a row filter or a column list for " + table.name(),
                    alter + " DROP TABLE " + table.name() + "; " + alter + " ADD TABLE " + table.name() + ";");
        }
    }

    private boolean publicationHas(String condition) throws SQLException {
        return sql.holds(
                "exists (select from pg_publication where pubname = ?::name and " + condition + ")",
                settings.publication());
    }

    /** It goes through JSON because version 14 has neither of the two columns. */
    private boolean isNarrowed(SourceTable table) throws SQLException {
        return sql.holds("""
                exists (select from pg_publication_rel r join pg_publication p on p.oid = prpubid
                    where pubname = ?::name and prrelid = to_regclass(?)
                    and coalesce(to_jsonb(r) ->> 'prqual', to_jsonb(r) ->> 'prattrs') is not null)""", settings.publication(), table.name());
    }

    private String quote(String name) throws SQLException {
        return sql.text("select quote_ident(?)", name);
    }

    private FeedException unfit(String detail, @Nullable String remedy) {
        return new FeedException(ErrorCode.FEED_SETUP, sink.table(), detail, remedy, null);
    }
}
