package io.colql.internal.postgres;

import io.colql.internal.postgres.SourceTable.Column;
import io.colql.internal.postgres.SourceTable.Labels;
import java.sql.SQLException;
import java.util.List;
import java.util.Set;

/** Questions to the catalog about a table, named as in SQL. None takes a lock on the table. */
final class Catalog {
    /** The table and its partitions. */
    private static final String TREE = """
            with recursive tree(oid, depth) as (
                select to_regclass(?)::oid, 0
                union all
                select i.inhrelid, depth + 1 from tree
                join pg_class c on c.oid = tree.oid and c.relkind = 'p' join pg_inherits i on i.inhparent = c.oid)
            """;

    private static final String COLUMNS = """
            with recursive typed as (
                select attnum, attname, atttypid, atttypmod, attgenerated, attnotnull, atttypid as base, atttypmod as modifier
                from pg_attribute where attrelid = to_regclass(?) and attnum > 0 and not attisdropped
                union all
                select attnum, attname, atttypid, atttypmod, attgenerated, attnotnull, typbasetype, typtypmod
                from typed join pg_type t on t.oid = base and typtype = 'd')
            select attnum, attname, atttypid::int4, atttypmod, base::int4, modifier, attgenerated::text, attnotnull,
                case when typtype = 'e' then 'ONE'
                    when (select typtype from pg_type where oid = t.typelem) = 'e' then 'ARRAY' else 'NONE' end
            from typed join pg_type t on t.oid = base and typtype <> 'd' order by attnum""";

    /** The columns of the index {@code i}, without those that it only includes. */
    private static final String INDEX_COLUMNS = """
            array(select attname::text from pg_attribute
                where attrelid = i.indrelid and attnum = any (i.indkey[0:i.indnkeyatts - 1]))""";

    private static final String RELATIONS = TREE + """
            select c.oid::int4, format('%I.%I', nspname, relname), relkind, relpersistence = 'p', relreplident = 'f',
                coalesce((select\s""" + INDEX_COLUMNS + """
             from pg_index i where indrelid = c.oid and indimmediate
                    and (relreplident = 'd' and indisprimary or relreplident = 'i' and indisreplident)), '{}'),
                array(select coalesce(attname::text, '') from pg_partitioned_table p
                    cross join unnest(partattrs::int2[]) k left join pg_attribute on attrelid = c.oid and attnum = k
                    where partrelid = c.oid)
            from tree join pg_class c using (oid) join pg_namespace n on n.oid = relnamespace order by depth, 2""";

    private static final String UNIQUE_KEYS = "select indexrelid::int4, quote_ident(relname), " + INDEX_COLUMNS + """
             from pg_index i join pg_class c on c.oid = indexrelid
            where indrelid = to_regclass(?) and indisunique and indimmediate and indisvalid
                and indpred is null and indexprs is null order by not indisprimary, 1""";

    /**
     * A table or one of its partitions.
     *
     * @param identity the columns that an update or a delete names its row by, unless it names it by all
     * @param partitionedBy its partition key's columns, with an empty name for an expression
     */
    record Relation(
            int oid,
            String name,
            String kind,
            boolean isLogged,
            boolean hasFullIdentity,
            Set<String> identity,
            Set<String> partitionedBy) {}

    /** @param name quoted, without its schema */
    record UniqueKey(int index, String name, Set<String> columns) {}

    private Catalog() {}

    /** Returns the table and then its partitions, or nothing if there is no such table. */
    static List<Relation> relations(Sql sql, String table) throws SQLException {
        return sql.list(
                RELATIONS,
                row -> new Relation(
                        row.getInt(1),
                        row.getString(2),
                        row.getString(3),
                        row.getBoolean(4),
                        row.getBoolean(5),
                        Set.copyOf(Sql.textsAt(row, 6)),
                        Set.copyOf(Sql.textsAt(row, 7))),
                table);
    }

    static List<Column> columns(Sql sql, String table) throws SQLException {
        return sql.list(
                COLUMNS,
                row -> new Column(
                        row.getInt(1),
                        row.getString(2),
                        row.getInt(3),
                        row.getInt(4),
                        row.getInt(5),
                        row.getInt(6),
                        row.getString(7),
                        row.getBoolean(8),
                        Labels.valueOf(row.getString(9))),
                table);
    }

    /** Returns the keys that hold after every single change, which a deferrable one does not; the primary key first. */
    static List<UniqueKey> uniqueKeys(Sql sql, String table) throws SQLException {
        return sql.list(
                UNIQUE_KEYS,
                row -> new UniqueKey(row.getInt(1), row.getString(2), Set.copyOf(Sql.textsAt(row, 3))),
                table);
    }
}
