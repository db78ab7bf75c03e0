package io.colql.internal.postgres;

import java.sql.SQLException;
import java.util.List;
import java.util.Set;

/** Questions to the catalog about one table and its publication. None takes a lock on the table. */
final class Catalog {
    /** The table and its partitions, each with the transaction that attached it. */
    private static final String TREE = """
            with recursive root as (select to_regclass(?)::oid as oid),
            tree(oid, attached) as (
                select oid, '' from root
                union all
                select i.inhrelid, i.xmin::text from tree
                join pg_class c on c.oid = tree.oid and c.relkind = 'p' join pg_inherits i on i.inhparent = c.oid)
            """;

    private static final String FINGERPRINT = TREE + """
            , columns as (select a.* from root join pg_attribute a on attrelid = root.oid where attnum > 0 and not attisdropped),
            publication as (select oid, xmin from pg_publication where pubname = ?::name)
            select md5(concat_ws('|',
                array(select (oid, relfilenode, relreplident, attached) from tree join pg_class using (oid) order by oid),
                array(select (attnum, attname, atttypid, atttypmod, attgenerated) from columns order by attnum),
                array(select (indkey, indisreplident)::text from root join pg_index on indrelid = oid where indisunique order by 1),
                array(select (e.oid, enumlabel) from columns join pg_type t on t.oid = atttypid
                    join pg_enum e on enumtypid in (t.oid, t.typelem, t.typbasetype) order by e.oid),
                array(select (oid, xmin) from publication),
                array(select r.oid from publication p join pg_publication_rel r on prpubid = p.oid
                    where prrelid in (select oid from root union select pg_partition_ancestors(oid) from root) order by 1)
            """;

    private static final String SCHEMA_PUBLICATIONS = """
            , array(select n.oid from publication p join pg_publication_namespace n on pnpubid = p.oid order by 1)""";

    private static final String COLUMNS = """
            with recursive typed as (
                select attnum, attname, atttypid, atttypmod, attgenerated, atttypid as base, atttypmod as modifier
                from pg_attribute where attrelid = to_regclass(?) and attnum > 0 and not attisdropped
                union all
                select attnum, attname, atttypid, atttypmod, attgenerated, typbasetype, typtypmod
                from typed join pg_type t on t.oid = base and typtype = 'd')
            select attname, atttypid::int4, atttypmod, base::int4, modifier, attgenerated <> ''
            from typed join pg_type t on t.oid = base and typtype <> 'd' order by attnum""";

    /** The columns of the index {@code i}, without those that it only includes. */
    private static final String INDEX_COLUMNS =
            "select attname::text from pg_attribute where attrelid = i.indrelid and attnum = any (i.indkey[0:i.indnkeyatts - 1])";

    private static final String RELATIONS = TREE + """
            select c.oid::int4, format('%I.%I', nspname, relname), relkind, relpersistence = 'p', relreplident = 'f',
                array(select unnest(array(""" + INDEX_COLUMNS + """
            )) from pg_index i where indrelid = c.oid and indimmediate
                    and (relreplident = 'd' and indisprimary or relreplident = 'i' and indisreplident))
            from tree join pg_class c using (oid) join pg_namespace n on n.oid = relnamespace order by attached, 2""";

    private static final String UNIQUE_KEYS = "select array(" + INDEX_COLUMNS + """
            ) from pg_index i where indrelid = to_regclass(?) and indisunique and indimmediate and indisvalid
                and indpred is null and indexprs is null""";

    /**
     * A table or one of its partitions.
     *
     * @param identity the columns that an update or a delete names its row by, unless it names it by all
     */
    record Relation(
            int oid, String name, String kind, boolean isLogged, boolean hasFullIdentity, Set<String> identity) {}

    private final Sql sql;
    private final TableSettings settings;

    Catalog(Sql sql, TableSettings settings) {
        this.sql = sql;
        this.settings = settings;
    }

    String fingerprint() throws SQLException {
        boolean publishesSchemas = sql.connection().getMetaData().getDatabaseMajorVersion() >= 15;
        String query = FINGERPRINT + (publishesSchemas ? SCHEMA_PUBLICATIONS : "") + "))";
        return sql.text(query, settings.table(), settings.publication());
    }

    /** Returns the table and then its partitions, or nothing if there is no such table. */
    List<Relation> relations() throws SQLException {
        return sql.list(
                RELATIONS,
                row -> new Relation(
                        row.getInt(1),
                        row.getString(2),
                        row.getString(3),
                        row.getBoolean(4),
                        row.getBoolean(5),
                        Set.of((String[]) row.getArray(6).getArray())),
                settings.table());
    }

    List<SourceTable.Column> columns() throws SQLException {
        return sql.list(
                COLUMNS,
                row -> new SourceTable.Column(
                        row.getString(1),
                        row.getInt(2),
                        row.getInt(3),
                        row.getInt(4),
                        row.getInt(5),
                        row.getBoolean(6)),
                settings.table());
    }

    /** Returns the keys that hold after every single change, which a deferrable one does not. */
    List<Set<String>> uniqueKeys() throws SQLException {
        return sql.list(UNIQUE_KEYS, row -> Set.of((String[]) row.getArray(1).getArray()), settings.table());
    }
}
