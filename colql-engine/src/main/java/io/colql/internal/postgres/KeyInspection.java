package io.colql.internal.postgres;

import io.colql.internal.postgres.Catalog.Relation;
import io.colql.internal.postgres.Catalog.UniqueKey;
import io.colql.internal.postgres.SetupGaps.Step;
import io.colql.internal.postgres.SourceTable.Column;
import java.sql.SQLException;
import java.util.ArrayList;
import java.util.Collection;
import java.util.List;
import java.util.Set;
import java.util.TreeSet;
import org.jspecify.annotations.Nullable;

/** Checks that the database keeps the table's key unique, and that an update or a delete names its row by that key. */
final class KeyInspection {
    /** So many rows are looked at for a sign that the database would refuse a new key. */
    private static final int SAMPLED_ROWS = 100_000;

    private final Sql sql;
    private final List<Relation> relations;
    private final Relation root;
    private final List<Column> columns;
    private final List<String> key;
    private final PublicationInspection publications;
    private final SetupGaps gaps;

    KeyInspection(
            Sql sql,
            List<Relation> relations,
            List<Column> columns,
            List<String> key,
            PublicationInspection publications,
            SetupGaps gaps) {
        this.sql = sql;
        this.relations = relations;
        this.root = relations.get(0);
        this.columns = columns;
        this.key = key;
        this.publications = publications;
        this.gaps = gaps;
    }

    /** Notes any gaps, and returns the oid of an index that keeps the key unique, or 0. */
    int run() throws SQLException {
        List<UniqueKey> keys = Catalog.uniqueKeys(sql, root.name());
        UniqueKey within = keys.stream()
                .filter(unique -> key.containsAll(unique.columns()))
                .findFirst()
                .orElse(null);
        // A partition that is added later has no identity but the primary key, and could then not be updated.
        boolean needsPrimaryKey = root.kind().equals("p")
                && !publications.publishesUpdates()
                && !sql.holds(
                        "exists (select from pg_index where indrelid = ?::int4::oid and indisprimary and indimmediate)",
                        root.oid());
        if (within == null || needsPrimaryKey) {
            askForKey(keys, needsPrimaryKey);
        } else {
            checkIdentities(relations);
        }
        return within == null ? 0 : within.index();
    }

    private void askForKey(List<UniqueKey> keys, boolean needsPrimaryKey) throws SQLException {
        String list = "(" + quoted(key) + ")";
        String wanted = needsPrimaryKey ? "primary key" : "primary key or unique index";
        String detail = root.name() + " has no " + wanted + " within the key " + list + ", or only a deferrable one";
        Set<String> partitionKey = new TreeSet<>();
        relations.forEach(relation -> partitionKey.addAll(relation.partitionedBy()));
        partitionKey.removeAll(key);
        Set<String> lacking =
                new TreeSet<>(keys.isEmpty() ? partitionKey : keys.get(0).columns());
        lacking.removeAll(key);
        String widen = "add " + quoted(lacking) + " to the record's key";
        if (partitionKey.contains("")) {
            gaps.advise(Step.KEY, detail, "poll the table: one that is partitioned by an expression can have no key");
        } else if (!partitionKey.isEmpty()) {
            gaps.advise(Step.KEY, detail + ", and a partitioned table's must include its partition key", widen);
        } else if (hasRepeatedKeys()) {
            String advice = lacking.isEmpty() ? "choose a key whose values are unique and never null" : widen;
            gaps.advise(Step.KEY, detail + ", and its rows do not fit one", advice);
        } else if (sql.holds(
                "exists (select from pg_index where indrelid = any (?::int4[]::oid[]) and indisprimary)",
                relations.stream().mapToInt(Relation::oid).toArray())) {
            if (needsPrimaryKey) {
                gaps.advise(
                        Step.KEY,
                        detail,
                        "replace its partitions' or its deferrable primary key by a plain one of the whole table");
                return;
            }
            String choice = lacking.isEmpty() ? "" : "; unless its values may repeat, in which case " + widen;
            gaps.add(Step.KEY, detail + choice, "ALTER TABLE " + root.name() + " ADD UNIQUE " + list + ";");
            checkIdentities(relations);
        } else {
            gaps.add(Step.KEY, detail, "ALTER TABLE " + root.name() + " ADD PRIMARY KEY " + list + ";");
            // The new key is the identity of those that have the default one.
            List<Relation> others = new ArrayList<>();
            for (Relation relation : relations) {
                if (!sql.holds("relreplident = 'd' from pg_class where oid = ?::int4::oid", relation.oid())) {
                    others.add(relation);
                }
            }
            checkIdentities(others);
        }
    }

    private boolean hasRepeatedKeys() throws SQLException {
        String list = quoted(key);
        return sql.holds(
                        "has_table_privilege(?::text, 'select') and not row_security_active(?::text)",
                        root.name(),
                        root.name())
                && sql.holds("exists (select from (select " + list + " from " + root.name() + " limit " + SAMPLED_ROWS
                        + ") sample group by " + list + " having count(*) > 1 or num_nulls(" + list + ") > 0)");
    }

    private void checkIdentities(List<Relation> checked) throws SQLException {
        boolean mayBeFull = publications.allowsIdentity(columns);
        List<String> remedies = new ArrayList<>();
        boolean covered = true;
        for (Relation relation : checked) {
            if (relation.hasFullIdentity() ? !mayBeFull : !relation.identity().containsAll(key)) {
                covered &= relation.hasFullIdentity();
                String remedy = mayBeFull
                        ? "ALTER TABLE " + relation.name() + " REPLICA IDENTITY FULL;"
                        : identityByIndex(relation);
                if (remedy == null) {
                    gaps.advise(
                            Step.IDENTITY,
                            "the replica identity of " + relation.name() + " does not suit the key, and another"
                                    + " would make the application's updates fail",
                            "give the record the columns of the table's primary key as its key, and let that be"
                                    + " the replica identity");
                    return;
                }
                remedies.add(remedy);
            }
        }
        if (!remedies.isEmpty()) {
            String detail = covered
                    ? "the replica identity is FULL, with which a column that is not published makes updates fail"
                    : "the replica identity does not cover the key, so a delete would not say which row it means";
            gaps.add(Step.IDENTITY, detail, String.join(" ", remedies));
        }
    }

    /** Returns the SQL that makes just the key a table's identity, or null if it cannot safely be one. */
    private @Nullable String identityByIndex(Relation relation) throws SQLException {
        List<Column> keyColumns =
                columns.stream().filter(column -> key.contains(column.name())).toList();
        if (!keyColumns.stream().allMatch(Column::isNotNull)
                || !publications.allowsIdentity(keyColumns)
                || publications.hasRowFilters()) {
            return null;
        }
        String alter = "ALTER TABLE " + relation.name() + " REPLICA IDENTITY USING INDEX ";
        for (UniqueKey unique : Catalog.uniqueKeys(sql, relation.name())) {
            if (unique.columns().equals(Set.copyOf(key))) {
                return alter + unique.name() + ";";
            }
        }
        String index = "colql_key_" + Integer.toUnsignedString(relation.oid());
        return "CREATE UNIQUE INDEX " + index + " ON " + relation.name() + " (" + quoted(key) + "); " + alter + index
                + ";";
    }

    private String quoted(Collection<String> names) throws SQLException {
        return sql.text("select coalesce(string_agg(quote_ident(name), ', '), '') from unnest(?::text[]) name", (Object)
                names.toArray(String[]::new));
    }
}
