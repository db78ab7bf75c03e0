package io.colql.internal.postgres;

import io.colql.internal.postgres.SourceTable.Labels;
import java.sql.SQLException;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;

/**
 * All in the catalog that the stream's being right for a table depends on. The stream does not tell of a change of
 * definition, so the feed reads this again and again, and reloads after any change that it cannot prove harmless.
 *
 * <p>A change may be undone in the same transaction, with writes in between that the stream leaves out or
 * misnames. So rows of the catalog count with their {@code xmin}, the transaction that last wrote them.
 *
 * @param fixed a digest of what must not change at all
 * @param columnNames those of all columns, by which the table's are found
 * @param partitions by oid, a text of that oid, the transaction that attached it, and what changes if it is emptied, rewritten or attached anew
 * @param harmlessPartitions those that cannot have had rows when they were attached
 * @param labelRows each value of the enums that the columns hold, with its {@code xmin}
 * @param labels the texts of those
 */
record Definition(
        String fixed,
        List<String> columnNames,
        Map<Integer, String> partitions,
        Set<String> harmlessPartitions,
        Set<String> labelRows,
        Set<String> labels) {

    private static final String PARTS = """
            with recursive given as (
                select ?::int4::oid as root, ?::int2[] as numbers, ?::int2[] as labelled, ?::int4::oid as unique_index,
                    ?::name as publication, ?::name as reader, ?::name[] as path),
            partitions(oid, attached) as (
                select inhrelid, i.xmin from given join pg_class c on c.oid = root and relkind = 'p'
                    join pg_inherits i on inhparent = root
                union all
                select inhrelid, i.xmin from partitions p join pg_inherits i on inhparent = p.oid),
            lineage(oid, attached) as (
                select root, '' from given
                union all
                select inhparent, i.xmin::text from lineage l join pg_inherits i on inhrelid = l.oid),
            columns as (select a.xmin, a.* from given join pg_attribute a on attrelid = root and attnum = any (numbers)),
            types(oid, labelled) as (
                select atttypid, attnum = any (labelled) from columns, given
                union
                select inner_type, labelled from types join pg_type t using (oid), lateral (
                    select typelem union all select typbasetype
                    union all select atttypid from pg_attribute where attrelid = typrelid and attnum > 0
                    union all select rngsubtype from pg_range where t.oid in (rngtypid, rngmultitypid)) i(inner_type)
                where inner_type <> 0),
            labels as (select e.oid, e.xmin, enumlabel, labelled from types join pg_enum e on enumtypid = types.oid),
            publication as (select p.oid, p.xmin from given join pg_publication p on pubname = publication)
            select md5(concat_ws('|',
                -- Which table the name means, its storage, and who may read which of its rows.
                (select (relnamespace::regnamespace, relname, relfilenode, relreplident, relrowsecurity,
                        case when relrowsecurity then (relforcerowsecurity, relowner,
                            (select rolbypassrls or rolsuper from pg_roles where rolname = reader)) end,
                        array(select o.oid from pg_class o join pg_namespace n on n.oid = o.relnamespace
                            where o.relname = c.relname and nspname = any (path) order by 1))
                    from given join pg_class c on c.oid = root),
                array(select (attnum, xmin, has_column_privilege(reader, attrelid, attnum, 'select')) from columns, given order by attnum),
                array(select (attrelid, attnum, a.xmin) from types join pg_type t using (oid)
                    join pg_attribute a on attrelid = typrelid and attnum > 0 order by attrelid, attnum),
                array(select (oid, xmin) from labels where not labelled order by oid),
                (select indisvalid from given join pg_index on indexrelid = unique_index),
                -- What puts it in its publication: its own entry or its schema's, or those of a table above it.
                array(select (oid, attached, d.xmin) from lineage left join pg_depend d
                    on classid = 'pg_class'::regclass and objid = oid and refclassid = 'pg_namespace'::regclass order by oid),
                array(select (oid, xmin) from publication),
                array(select r.oid from publication p join pg_publication_rel r on prpubid = p.oid
                    where prrelid in (select oid from lineage) order by 1)
            """;

    private static final String SCHEMA_ENTRIES = """
            , array(select n.oid from publication p join pg_publication_namespace n on pnpubid = p.oid
                where pnnspid in (select relnamespace from lineage join pg_class using (oid)) order by 1)
            """;

    /**
     * A table that is created as a partition has its columns written once, by the command that writes its system
     * columns. Attaching a table, which may have rows, writes all its columns again. Asking for a table's size waits
     * for its locks, so that is done only for partitions that are not known yet.
     */
    private static final String REST = """
            )),
            array(select attname::text from given join pg_attribute on attrelid = root and attnum > 0 and not attisdropped order by attnum),
            array(select concat_ws(' ', oid::int4, attached, relfilenode, relreplident) from partitions join pg_class using (oid)),
            array(select concat_ws(' ', oid::int4, attached, relfilenode, relreplident) from partitions join pg_class c using (oid)
                where case when coalesce(c.oid::int4 = any (?::int4[]), true) then false
                    when relpersistence <> 'p' or relkind not in ('r', 'p') or relfilenode not in (0, c.oid) then false
                    else exists (select from pg_attribute a join pg_attribute s on s.attrelid = a.attrelid and s.attnum = -1
                            where a.attrelid = c.oid and a.attnum > 0 and a.xmin = s.xmin and a.cmin = s.cmin and a.xmin = attached
                                and not a.attisdropped)
                        or pg_relation_size(c.oid) = 0 end),
            array(select concat_ws(' ', oid, xmin) from labels where labelled),
            array(select enumlabel::text from labels where labelled)""";

    /** Reads one table's definition, on a connection of any role. */
    record Query(SourceTable table, String publication, String role, List<String> path) {
        /** @param known the one before, beyond which partitions are to be proved harmless; null to prove none */
        Definition on(Sql sql, @Nullable Definition known) throws SQLException {
            return sql.list(
                            PARTS + (sql.majorVersion() >= 15 ? SCHEMA_ENTRIES : "") + REST,
                            row -> new Definition(
                                    row.getString(1),
                                    Sql.textsAt(row, 2),
                                    Sql.textsAt(row, 3).stream()
                                            .collect(Collectors.toMap(text -> (int) field(text, 0), text -> text)),
                                    Set.copyOf(Sql.textsAt(row, 4)),
                                    Set.copyOf(Sql.textsAt(row, 5)),
                                    Set.copyOf(Sql.textsAt(row, 6))),
                            table.oid(),
                            table.columns().stream()
                                    .mapToInt(SourceTable.Column::number)
                                    .toArray(),
                            table.columns().stream()
                                    .filter(column -> column.labels() != Labels.NONE)
                                    .mapToInt(SourceTable.Column::number)
                                    .toArray(),
                            table.uniqueIndex(),
                            publication,
                            role,
                            path.toArray(String[]::new),
                            known == null
                                    ? null
                                    : known.partitions.keySet().stream()
                                            .mapToInt(Integer::intValue)
                                            .toArray())
                    .get(0);
        }
    }

    /** Returns the id of the transaction that attached a partition, or -1 if the table has no such partition. */
    long attachedBy(int oid) {
        String partition = partitions.get(oid);
        return partition == null ? -1 : field(partition, 1);
    }

    private static long field(String partition, int index) {
        return Long.parseLong(partition.split(" ", -1)[index]);
    }

    /** Returns whether a later definition differs at most by other columns, new enum values and new, empty partitions. */
    boolean leadsHarmlesslyTo(Definition later) {
        Set<String> added = new HashSet<>(later.partitions.values());
        partitions.values().forEach(added::remove);
        return fixed.equals(later.fixed)
                && later.labelRows.containsAll(labelRows)
                && later.partitions.entrySet().containsAll(partitions.entrySet())
                && later.harmlessPartitions.containsAll(added);
    }
}
