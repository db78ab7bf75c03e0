package io.colql.internal.postgres;

import io.colql.internal.postgres.Catalog.Relation;
import io.colql.internal.postgres.SetupGaps.Gap;
import io.colql.internal.postgres.SetupGaps.Step;
import io.colql.internal.postgres.SourceTable.Column;
import java.sql.SQLException;
import java.util.ArrayList;
import java.util.List;
import java.util.Set;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;

/** Checks that a publication brings all of a table's changes whole, and under the table's own name. */
final class PublicationInspection {
    /** From this version on, stored generated columns can be published, and one in a replica identity must be. */
    private static final int GENERATED_COLUMNS = 18;

    /** It goes through JSON because older versions lack some of the columns. */
    private static final String ENTRIES = """
            with given as (select ?::int4::oid as root),
            family(oid, level) as (
                select root, 0 from given
                union select relid::oid, -1 from given, pg_partition_ancestors(root) where relid <> root
                union select relid::oid, 1 from given, pg_partition_tree(root) where relid <> root)
            select pubname, level, pubupdate or pubdelete, coalesce(to_jsonb(p) ->> 'pubgencols', 'n') = 's',
                to_jsonb(r) ->> 'prqual' is not null, to_jsonb(r) ->> 'prattrs' is not null,
                array(select jsonb_array_elements_text(coalesce(nullif(to_jsonb(t) -> 'attnames', 'null'), '[]')))
            from pg_publication_tables t join pg_publication p using (pubname)
            join pg_namespace n on nspname = schemaname join pg_class c on relnamespace = n.oid and relname = tablename
            join family f on f.oid = c.oid left join pg_publication_rel r on prpubid = p.oid and prrelid = c.oid""";

    /**
     * A publication's entry for the table, one of its partitions, or a table that it is a partition of.
     *
     * @param level 0 for the table, 1 for below it and -1 for above it
     */
    private record Entry(
            String publication,
            int level,
            boolean publishesUpdates,
            boolean publishesGenerated,
            boolean hasRowFilter,
            boolean hasColumnList,
            List<String> columns) {}

    private final Sql sql;
    private final String publication;
    private final Relation table;
    private final SetupGaps gaps;
    private final List<Entry> entries;

    PublicationInspection(Sql sql, String publication, Relation table, SetupGaps gaps) throws SQLException {
        this.sql = sql;
        this.publication = publication;
        this.table = table;
        this.gaps = gaps;
        this.entries = sql.list(
                ENTRIES,
                row -> new Entry(
                        row.getString(1),
                        row.getInt(2),
                        row.getBoolean(3),
                        row.getBoolean(4),
                        row.getBoolean(5),
                        row.getBoolean(6),
                        Sql.textsAt(row, 7)),
                table.oid());
    }

    /** Returns whether the application's updates would go on working with these columns as the replica identity. */
    boolean allowsIdentity(List<Column> columns) throws SQLException {
        boolean hasGenerated = sql.majorVersion() >= GENERATED_COLUMNS
                && columns.stream().anyMatch(column -> !column.generated().isEmpty());
        boolean areStored =
                columns.stream().noneMatch(column -> column.generated().equals("v"));
        if (hasGenerated && !(areStored && ours("to_jsonb(p) ->> 'pubgencols' = 's'"))) {
            return false;
        }
        // Even a list of all columns does not do for REPLICA IDENTITY FULL.
        return entries.stream()
                .filter(Entry::publishesUpdates)
                .noneMatch(entry -> entry.hasColumnList() || (hasGenerated && !entry.publishesGenerated()));
    }

    /** A row filter's columns must stay in the replica identity. */
    boolean hasRowFilters() {
        return entries.stream().anyMatch(entry -> entry.publishesUpdates() && entry.hasRowFilter());
    }

    /** Notes any gaps. */
    void run(List<Column> taken) throws SQLException {
        String name = sql.text("select quote_ident(?)", publication);
        String alter = "ALTER PUBLICATION " + name;
        // Tables that inherit from it would be published too, and have no key of their own.
        boolean hasHeirs = table.kind().equals("r")
                && sql.holds("exists (select from pg_inherits where inhparent = ?::int4::oid)", table.oid());
        String entry = " TABLE " + (hasHeirs ? "ONLY " : "") + table.name();
        String add = alter + " ADD" + entry + ";";
        List<String> options = new ArrayList<>();
        if (table.kind().equals("p") && !ours("pubviaroot")) {
            options.add("publish_via_partition_root = true");
        }
        for (Column column : taken) {
            if (column.generated().equals("s") && sql.majorVersion() >= GENERATED_COLUMNS) {
                if (!ours("to_jsonb(p) ->> 'pubgencols' = 's'")
                        && !options.contains("publish_generated_columns = stored")) {
                    options.add("publish_generated_columns = stored");
                }
            } else if (!column.generated().isEmpty()) {
                String detail = "the column " + column.name() + " is generated, and the stream leaves it out";
                gaps.advise(Step.KEY, detail, "leave it out of the record, or poll the table");
            }
        }
        String list = "(" + String.join(", ", options) + ");";
        String set = options.isEmpty() ? "" : alter + " SET " + list;

        Entry own = entry(0);
        if (!ours("true")) {
            String create = "CREATE PUBLICATION " + name + " FOR" + entry;
            gaps.add(new Gap(
                    Step.PUBLICATION,
                    "the database has no publication " + name,
                    create + (options.isEmpty() ? ";" : " WITH " + list),
                    true,
                    publication,
                    (add + " " + set).strip()));
            return;
        } else if (entry(-1) != null) {
            gaps.advise(
                    Step.PUBLICATION,
                    "the publication " + name + " brings the changes of " + table.name()
                            + " under the name of the table that it is a partition of",
                    "follow that table, with keepOnly for the partition's rows");
            return;
        } else if (own == null && !listsTable()) {
            gaps.add(Step.PUBLICATION, "the publication " + name + " lacks " + table.name(), add);
        } else if (own != null && (own.hasRowFilter() || own.hasColumnList())) {
            gaps.add(
                    Step.PUBLICATION,
                    "the publication " + name + " has a row filter or a column list for " + table.name(),
                    alter + " DROP" + entry + "; " + add);
        }
        if (!options.isEmpty()) {
            String detail = "the publication " + name + " leaves out generated columns, or names changes by partition";
            gaps.add(Step.PUBLICATION, detail, set);
        }
        if (!ours("pubinsert and pubupdate and pubdelete and pubtruncate")) {
            String detail = "the publication " + name + " leaves out some kinds of change";
            if (hasOtherTables()) {
                // One of them may have no replica identity, and could then no longer be updated.
                gaps.advise(Step.PUBLICATION, detail, "name another publication for the feed");
            } else {
                gaps.add(Step.PUBLICATION, detail, alter + " SET (publish = 'insert, update, delete, truncate');");
            }
        }
    }

    /** Returns whether the feed's publication sends the table's updates and deletes already. */
    boolean publishesUpdates() {
        Entry own = entry(0);
        return own != null && own.publishesUpdates();
    }

    /** Returns the publications that cannot be in one stream with this table. */
    Set<String> rivals() {
        Entry own = entry(0);
        return entries.stream()
                .filter(entry -> entry.level() < 0
                        || (entry.level() == 0
                                && own != null
                                && !entry.columns().equals(own.columns())))
                .map(Entry::publication)
                .collect(Collectors.toSet());
    }

    private @Nullable Entry entry(int level) {
        return entries.stream()
                .filter(entry -> entry.publication().equals(publication) && entry.level() == level)
                .findFirst()
                .orElse(null);
    }

    /** The view of published tables leaves out an unlogged table, and a partitioned one that is published by its partitions. */
    private boolean listsTable() throws SQLException {
        String bySchema = sql.majorVersion() < 15 ? "" : """
                 or exists (select from pg_publication_namespace
                    where pnpubid = p.oid and pnnspid = (select relnamespace from pg_class where oid = %d::oid))""";
        String direct =
                "puballtables or exists (select from pg_publication_rel where prpubid = p.oid and prrelid = %d::oid)";
        long oid = Integer.toUnsignedLong(table.oid());
        return ours("(" + (direct + bySchema).replace("%d", Long.toString(oid)) + ")");
    }

    private boolean hasOtherTables() throws SQLException {
        long family = entries.stream()
                .filter(entry -> entry.publication().equals(publication))
                .count();
        return ours("puballtables")
                || sql.holds("count(*) > ? from pg_publication_tables where pubname = ?::name", family, publication);
    }

    private boolean ours(String condition) throws SQLException {
        return sql.holds(
                "exists (select from pg_publication p where pubname = ?::name and " + condition + ")", publication);
    }
}
