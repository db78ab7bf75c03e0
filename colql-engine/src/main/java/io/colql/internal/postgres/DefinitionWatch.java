package io.colql.internal.postgres;

import io.colql.ColqlException;
import io.colql.internal.feed.ReloadNeeded;
import io.colql.internal.feed.TableSink;
import io.colql.internal.load.LoadSettings;
import io.colql.internal.load.SourceColumns;
import java.sql.SQLException;
import java.util.HashSet;
import java.util.List;
import java.util.Set;

/** Follows one table's {@link Definition}, and throws {@link ReloadNeeded} at any change that it cannot prove harmless. */
final class DefinitionWatch {
    private final SourceTable source;
    private final LoadSettings load;
    private final TableSink sink;
    private final Definition.Query query;
    private Definition known;

    /** The partitions that have come since the load, and have had no change yet. */
    private final Set<Integer> newPartitions = new HashSet<>();

    /** The connection has the viewpoint that the table was found from. */
    DefinitionWatch(Sql sql, SourceTable source, TableSettings settings, String role, TableSink sink)
            throws SQLException {
        this.source = source;
        this.load = settings.load();
        this.sink = sink;
        boolean qualified = sql.holds("cardinality(parse_ident(?, false)) > 1", settings.table());
        List<String> path = qualified ? List.of() : sql.texts("select unnest(current_schemas(false))");
        this.query = new Definition.Query(source, settings.publication(), role, path);
        this.known = query.on(sql, null);
    }

    /** Checks the definition in a load's snapshot, which may be older or newer than the one that was inspected. */
    void checkSnapshot(Sql sql) throws SQLException {
        Definition then = query.on(sql, null);
        if (!then.fixed().equals(known.fixed()) || !then.partitions().equals(known.partitions()) || !bindsAlike(then)) {
            throw new ReloadNeeded("the definition has changed");
        }
        known = then;
        newPartitions.clear();
    }

    void check(Sql sql) throws SQLException {
        Definition now = query.on(sql, known);
        if (!known.leadsHarmlesslyTo(now) || !bindsAlike(now)) {
            throw new ReloadNeeded("the definition has changed");
        }
        now.partitions().keySet().stream()
                .filter(oid -> !known.partitions().containsKey(oid))
                .forEach(newPartitions::add);
        known = now;
    }

    /** A new column may be one that the table lacked, or a better match for one that it has. */
    private boolean bindsAlike(Definition other) {
        if (other.columnNames().equals(known.columnNames())) {
            return true;
        }
        int[] positions;
        try {
            positions = new SourceColumns(source.name(), other.columnNames()).bind(sink.table(), sink.schema(), load);
        } catch (ColqlException mismatch) {
            return false;
        }
        for (int column = 0; column < positions.length; column++) {
            int was = source.sources().get(column);
            boolean isMissing = was == SourceColumns.MISSING || positions[column] == SourceColumns.MISSING;
            boolean same = isMissing
                    ? was == positions[column]
                    : other.columnNames()
                            .get(positions[column])
                            .equals(source.columns().get(was).name());
            if (!same) {
                return false;
            }
        }
        return true;
    }

    /**
     * Checks a partition that a change is made in. It may be gone again already. And the transaction that creates a
     * partition can empty it without a trace, so no change of that transaction's is trusted.
     */
    void checkPartition(int oid, long transaction) {
        long attachedBy = known.attachedBy(oid);
        // The ids wrap around. That of a savepoint comes after its transaction's.
        if (attachedBy < 0 || (newPartitions.remove(oid) && (int) (transaction - attachedBy) <= 0)) {
            throw new ReloadNeeded("a change was made in a partition that has come or gone");
        }
    }

    /** Checks an enum's value in a change. A new one may have been renamed before the catalog was next read. */
    void checkLabel(Sql sql, String label) throws SQLException {
        if (!known.labels().contains(label)) {
            check(sql);
            if (!known.labels().contains(label)) {
                throw new ReloadNeeded("an enum's value has been renamed");
            }
        }
    }
}
