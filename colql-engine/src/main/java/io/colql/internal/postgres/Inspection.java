package io.colql.internal.postgres;

import io.colql.ErrorCode;
import io.colql.feed.FeedException;
import io.colql.internal.feed.Failures;
import io.colql.internal.feed.TableSink;
import io.colql.internal.load.SourceColumns;
import io.colql.internal.postgres.Catalog.Relation;
import io.colql.internal.postgres.SetupGaps.Step;
import io.colql.internal.postgres.SourceTable.Column;
import java.sql.SQLException;
import java.util.ArrayList;
import java.util.List;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/**
 * Checks that the stream will bring every change of a table, and if not, says all that is missing. No SQL that it
 * prints may make one of the application's own statements fail, or show it rows that it must not see.
 */
final class Inspection {
    private static final int OLDEST_SERVER = 14;

    /** A name that is not SQL's, or has too many dots, or names another database. */
    private static final Set<String> BAD_NAME_STATES = Set.of("42601", "42602", "0A000");

    /** The table that the follower last found, so that a renamed column can be told from a dropped one. */
    private static final class LastFound {
        int oid;
        List<Integer> columnNumbers = List.of();
    }

    private final Sql sql;
    private final TableSettings settings;
    private final TableSink sink;
    private final SetupGaps gaps = new SetupGaps();

    Inspection(Sql sql, TableSettings settings, TableSink sink) {
        this.sql = sql;
        this.settings = settings;
        this.sink = sink;
    }

    /** Describes the table, or fails with {@code FEED_SETUP} or {@code SCHEMA_MISMATCH}. */
    SourceTable run() throws SQLException {
        if (sql.majorVersion() < OLDEST_SERVER) {
            throw unfit("the feed needs PostgreSQL " + OLDEST_SERVER + " or later", null);
        } else if (sql.holds("pg_is_in_recovery()")) {
            throw unfit("the server is a standby", "connect to the primary, as with targetServerType=primary");
        }
        List<Relation> relations = findRelations();
        Relation root = relations.get(0);
        List<Column> all = Catalog.columns(sql, root.name());
        List<Column> taken = new ArrayList<>();
        List<Integer> sources = bind(root, all, taken);
        List<String> key = new ArrayList<>();
        for (int column : sink.keyPositions()) {
            if (sources.get(column) == SourceColumns.MISSING) {
                throw unfit(root.name() + " lacks a column of the key " + sink.key(), null);
            }
            key.add(taken.get(sources.get(column)).name());
        }

        PublicationInspection publication = new PublicationInspection(sql, settings.publication(), root, gaps);
        int uniqueIndex = new KeyInspection(sql, relations, all, key, publication, gaps).run();
        publication.run(taken);
        for (Relation relation : relations) {
            if (!relation.isLogged()) {
                gaps.add(
                        Step.LOGGING,
                        relation.name() + " is not logged",
                        "ALTER TABLE " + relation.name() + " SET LOGGED;");
            }
        }
        checkReadable(root, taken);
        ServerInspection.check(sql, gaps);
        if (!gaps.isEmpty()) {
            throw gaps.toFailure(sink.table());
        }
        return new SourceTable(
                root.oid(),
                root.name(),
                root.kind().equals("p"),
                taken,
                sources,
                key,
                uniqueIndex,
                publication.rivals());
    }

    private List<Relation> findRelations() throws SQLException {
        List<Relation> relations;
        try {
            relations = Catalog.relations(sql, settings.table());
        } catch (SQLException e) {
            if (BAD_NAME_STATES.contains(String.valueOf(e.getSQLState()))) {
                throw unfit("the server cannot read the table's name; write it as in SQL", null);
            }
            throw e;
        }
        if (relations.isEmpty()) {
            throw unfit("the database has no table " + settings.table() + "; write it as in SQL", null);
        }
        for (Relation relation : relations) {
            if (!relation.kind().equals("r") && !relation.kind().equals("p")) {
                throw unfit(
                        relation.name() + " is not a plain or partitioned table, so only polling can follow it", null);
            }
        }
        return relations;
    }

    /** Fills a list with the columns that the table takes, and returns the place in it of each of the table's. */
    private List<Integer> bind(Relation root, List<Column> all, List<Column> taken) {
        SourceColumns names =
                new SourceColumns(root.name(), all.stream().map(Column::name).toList());
        LastFound last = sink.memory(LastFound.class, LastFound::new);
        List<Integer> sources = new ArrayList<>();
        List<Integer> numbers = new ArrayList<>();
        for (int position : names.bind(sink.table(), sink.schema(), settings.load())) {
            int column = sources.size();
            if (position != SourceColumns.MISSING) {
                sources.add(taken.size());
                numbers.add(all.get(position).number());
                taken.add(all.get(position));
            } else if (last.oid == root.oid()
                    && all.stream().anyMatch(other -> other.number() == last.columnNumbers.get(column))) {
                throw Failures.ofRenamedColumn(
                        sink.table(), sink.schema().names().get(column), root.name());
            } else {
                sources.add(position);
                numbers.add(position);
            }
        }
        last.oid = root.oid();
        last.columnNumbers = numbers;
        return sources;
    }

    private void checkReadable(Relation table, List<Column> columns) throws SQLException {
        String[] names = columns.stream().map(Column::name).toArray(String[]::new);
        if (!sql.holds(
                "bool_and(has_column_privilege(?::text, name, 'select')) from unnest(?::text[]) name",
                table.name(),
                names)) {
            String role = sql.text("select quote_ident(current_user)");
            gaps.add(
                    Step.ROLE,
                    "the role may not read " + table.name(),
                    "GRANT SELECT ON " + table.name() + " TO " + role + ";");
        }
        if (sql.holds("row_security_active(?::text)", table.name())) {
            // Giving this role BYPASSRLS would also show the application every tenant's rows.
            gaps.advise(
                    Step.ROLE,
                    "row security hides rows of " + table.name() + " from the role, but not from the stream",
                    "poll the table; or, if it may hold every row, give the feed a role of its own with BYPASSRLS");
        }
    }

    private FeedException unfit(String detail, @Nullable String remedy) {
        return new FeedException(ErrorCode.FEED_SETUP, sink.table(), detail, remedy, null);
    }
}
