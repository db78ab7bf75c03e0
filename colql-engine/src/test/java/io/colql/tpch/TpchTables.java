package io.colql.tpch;

import io.colql.ColTable;
import io.colql.ColumnType;
import io.colql.Row;
import io.colql.Schema;
import io.trino.tpch.TpchColumn;
import io.trino.tpch.TpchEntity;
import io.trino.tpch.TpchTable;
import java.io.IOException;
import java.io.InputStream;
import java.io.UncheckedIOException;
import java.math.BigDecimal;
import java.nio.charset.StandardCharsets;
import java.time.LocalDate;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import java.util.stream.StreamSupport;

/** Generates TPC-H's tables, under its own names, with their keys and an index on each foreign key. */
public final class TpchTables {
    /** Each table's key, and then its foreign keys. */
    private static final Map<String, List<String>> KEYS = Map.of(
            "region", List.of("r_regionkey"),
            "nation", List.of("n_nationkey", "n_regionkey"),
            "supplier", List.of("s_suppkey", "s_nationkey"),
            "customer", List.of("c_custkey", "c_nationkey"),
            "part", List.of("p_partkey"),
            "partsupp", List.of("ps_partkey+ps_suppkey", "ps_partkey", "ps_suppkey"),
            "orders", List.of("o_orderkey", "o_custkey"),
            "lineitem", List.of("l_orderkey+l_linenumber", "l_orderkey", "l_partkey", "l_suppkey"));

    /** The long texts that no question reads. */
    private static final Set<String> UNREAD = Set.of("l_comment", "ps_comment", "p_comment");

    private TpchTables() {}

    /** Returns the tables by name. */
    public static Map<String, ColTable<Row>> generate(double scale, int threads) {
        Map<String, ColTable<Row>> tables = new LinkedHashMap<>();
        TpchTable.getTables().forEach(table -> tables.put(table.getTableName(), generate(table, scale, threads)));
        return tables;
    }

    private static <E extends TpchEntity> ColTable<Row> generate(TpchTable<E> source, double scale, int threads) {
        List<TpchColumn<E>> columns = source.getColumns().stream()
                .filter(column -> !UNREAD.contains(column.getColumnName()))
                .toList();
        Schema.Builder schema = Schema.builder();
        columns.forEach(column -> schema.column(column.getColumnName(), typeOf(column)));
        List<String> keys = KEYS.getOrDefault(source.getTableName(), List.of());
        ColTable<Row> table = ColTable.builder(schema.build())
                .name(source.getTableName())
                .key(keys.get(0).split("\\+", -1))
                .scanThreads(threads)
                .build();
        table.insertMany(() -> StreamSupport.stream(
                        source.createGenerator(scale, 1, 1).spliterator(), false)
                .map(entity -> {
                    Map<String, Object> values = new HashMap<>();
                    columns.forEach(column -> values.put(column.getColumnName(), valueOf(column, entity)));
                    return Row.of(values);
                })
                .iterator());
        keys.stream().skip(1).forEach(table::createIndex);
        table.rebuildIndexes();
        return table;
    }

    private static ColumnType typeOf(TpchColumn<?> column) {
        return switch (column.getType().getBase()) {
            case IDENTIFIER, INTEGER -> ColumnType.INT32;
            case DOUBLE -> ColumnType.decimal(2);
            case DATE -> ColumnType.DATE;
            case VARCHAR -> ColumnType.STRING;
        };
    }

    private static <E extends TpchEntity> Object valueOf(TpchColumn<E> column, E entity) {
        return switch (column.getType().getBase()) {
            case IDENTIFIER -> Math.toIntExact(column.getIdentifier(entity));
            case INTEGER -> column.getInteger(entity);
            case DOUBLE -> BigDecimal.valueOf(Math.round(column.getDouble(entity) * 100), 2);
            case DATE -> LocalDate.ofEpochDay(column.getDate(entity));
            case VARCHAR -> column.getString(entity);
        };
    }

    /** Returns a file that comes with the generator, such as {@code q1.sql} or {@code q1.result}, without comments. */
    public static List<String> linesOf(String file) {
        try (InputStream in = Objects.requireNonNull(TpchTable.class.getResourceAsStream("queries/" + file))) {
            return new String(in.readAllBytes(), StandardCharsets.UTF_8)
                    .lines()
                    .filter(line -> !line.startsWith("--"))
                    .toList();
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }
}
