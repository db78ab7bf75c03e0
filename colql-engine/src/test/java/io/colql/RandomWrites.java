package io.colql;

import static io.colql.Columns.col;
import static java.util.stream.Collectors.joining;

import java.time.OffsetDateTime;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.concurrent.atomic.AtomicLong;
import java.util.function.Function;
import java.util.function.Supplier;
import java.util.function.UnaryOperator;
import java.util.stream.Stream;

/** Makes random writes, some of which must fail. Each is applied to the oracle, uncommitted, as it is made. */
final class RandomWrites {
    private final List<RandomColumn> columns;
    private final List<RandomColumn> key;
    private final String keyName;
    private final List<Row> made = new ArrayList<>();
    private final Oracle oracle;
    private final Dice dice;
    private final int usualSize;

    /** The key is the first of the columns, and the first of its own never repeats a value. */
    RandomWrites(List<RandomColumn> columns, List<RandomColumn> key, Oracle oracle, Dice dice, int usualSize) {
        this.columns = columns;
        this.key = key;
        this.keyName = key.stream().map(column -> column.name).collect(joining("+"));
        this.oracle = oracle;
        this.dice = dice;
        this.usualSize = usualSize;
    }

    Step<MutableTable<Row>> insert(int count) {
        List<Row> rows = dice.times(count, this::row);
        return step("insert " + count, table -> table.insertMany(rows), () -> oracle.insert(rows));
    }

    /** Returns a write that needs no unique index, and leaves the keys different. */
    Step<MutableTable<Row>> next() {
        if (oracle.count("select 1 from t") < usualSize / 3) {
            return insert(usualSize / 2 + 1);
        }
        RandomSelection rows = RandomSelection.of(columns, dice);
        return switch (dice.below(20)) {
            case 0, 1, 2, 3, 4 -> insert(dice.of(0, 1, 1, 1, 2, 7, 63, 64, 65));
            case 5, 6, 7 ->
                step("delete " + rows.sql(), t -> rows.writable(t).delete(), () -> oracle.delete(rows.sql()));
            case 8, 9, 10, 11 -> assign(rows, values());
            case 12, 13 -> {
                Map<String, Object> values = values();
                String witness = dice.among(columns).name;
                yield apply(rows, row -> row.isNull(witness) ? row : with(row, values));
            }
            case 14 -> {
                List<Row> fresh = dice.times(dice.of(0, 10, usualSize), this::row);
                yield step("replaceAll " + fresh.size(), table -> table.replaceAll(fresh), () -> {
                    oracle.execute("delete from t");
                    return oracle.insert(fresh);
                });
            }
            case 15, 16 -> badValue();
            case 17 -> throwingIterable();
            default -> throwingFunction(rows);
        };
    }

    /** Returns a write that needs the unique index on the key. */
    Step<MutableTable<Row>> nextKeyed() {
        Map<String, Object> id = earlierKey();
        Object[] parts = id.values().toArray();
        Object whole = parts.length == 1 ? parts[0] : List.of(parts);
        boolean byName = dice.percent(50);
        String holder = holder(id);
        Map<String, Object> values = values();
        return switch (dice.below(10)) {
            case 0 ->
                step(
                        "deleteBy " + id,
                        table -> byName ? table.deleteBy(keyName, whole) : table.deleteByKey(parts),
                        () -> oracle.delete(holder));
            case 1, 2 ->
                step(
                        "updateBy " + id + " " + values,
                        table -> byName ? table.updateBy(keyName, whole, values) : table.updateByKey(whole, values),
                        () -> oracle.update(holder, row -> with(row, values)));
            case 3 -> {
                List<Row> rows = dice.times(dice.of(1, 3, 70), this::row);
                rows.add(dice.below(rows.size()), with(row(), dice.percent(50) ? id : keyOf(rows.get(0))));
                yield step(
                        "insert, perhaps repeating " + id, table -> table.insertMany(rows), () -> oracle.insert(rows));
            }
            case 4 -> {
                RandomColumn part = dice.among(key);
                Object value = dice.of(id.get(part.name), part.nextPresent());
                yield assign(RandomSelection.of(columns, dice), Map.of(part.name, value));
            }
            case 5 -> swap(id, earlierKey());
            case 6 -> {
                Row given = with(row(), id);
                String merged = dice.among(columns).name;
                yield step(
                        "upsertBy " + given,
                        table -> table.upsertBy(keyName, given, (old, row) -> old.with(merged, row.get(merged))),
                        () -> {
                            if (oracle.update(holder, old -> old.with(merged, given.get(merged))) == 0) {
                                oracle.insert(List.of(given));
                            }
                            return oracle.rows(holder).get(0);
                        });
            }
            case 7 ->
                step(
                        "findBy " + id,
                        table -> (byName ? table.findBy(keyName, whole) : table.findByKey(parts))
                                .stream().toList(),
                        () -> oracle.rows(holder));
            default -> upsert();
        };
    }

    private Step<MutableTable<Row>> upsert() {
        List<Row> rows = dice.times(
                dice.of(1, 1, 5, 70),
                () -> with(row(), dice.percent(50) ? earlierKey() : keyBy(RandomColumn::nextPresent)));
        rows.add(with(row(), keyOf(dice.among(rows))));
        return step("upsertMany " + rows.size(), table -> table.upsertMany(rows), () -> {
            for (Row row : rows) {
                if (oracle.update(holder(keyOf(row)), old -> row) == 0) {
                    oracle.insert(List.of(row));
                }
            }
            return (long) rows.size();
        });
    }

    private Step<MutableTable<Row>> swap(Map<String, Object> one, Map<String, Object> other) {
        UnaryOperator<Row> swap = row -> with(row, has(row, one) ? other : one);
        return step(
                "swap " + one + " and " + other,
                table -> table.where(matching(one).or(matching(other))).update(swap),
                () -> oracle.update(holder(one) + " or " + matchingSql(other), swap));
    }

    private Step<MutableTable<Row>> assign(RandomSelection rows, Map<String, Object> values) {
        return step(
                "set " + values + " in " + rows.sql(),
                table -> rows.writable(table).update(values),
                () -> oracle.update(rows.sql(), row -> with(row, values)));
    }

    private Step<MutableTable<Row>> apply(RandomSelection rows, UnaryOperator<Row> function) {
        return step(
                "apply a function to " + rows.sql(),
                table -> rows.writable(table).update(function),
                () -> oracle.update(rows.sql(), function));
    }

    private Step<MutableTable<Row>> badValue() {
        RandomColumn column = dice.among(columns);
        boolean missing = !column.type.isNullable() && dice.percent(50);
        List<Row> rows = dice.times(dice.of(0, 2, 130), this::row);
        rows.add(row().with(column.name, missing ? null : new Object()));
        boolean replace = dice.percent(20);
        return new Step<>(
                "load " + rows.size() + " rows with a bad " + column.name,
                table -> replace ? table.replaceAll(rows) : table.insertMany(rows),
                missing ? ErrorCode.NULL_VALUE : ErrorCode.TYPE_MISMATCH);
    }

    private Step<MutableTable<Row>> throwingIterable() {
        RuntimeException failure = new IllegalStateException("the caller's iterable");
        List<Row> rows = dice.times(dice.of(0, 2, 130), this::row);
        Iterable<Row> broken = () -> Stream.concat(rows.stream(), Stream.<Row>generate(() -> {
                    throw failure;
                }))
                .iterator();
        return new Step<>("insert " + rows.size() + " rows, then throw", table -> table.insertMany(broken), failure);
    }

    private Step<MutableTable<Row>> throwingFunction(RandomSelection rows) {
        RuntimeException failure = new IllegalStateException("the caller's function");
        long count = oracle.count(rows.sql());
        Map<String, Object> values = values();
        return new Step<>(
                "throw at the last row of " + rows.sql(),
                table -> {
                    AtomicLong calls = new AtomicLong();
                    return rows.writable(table).update(row -> {
                        if (calls.incrementAndGet() == count) {
                            throw failure;
                        }
                        return with(row, values);
                    });
                },
                count == 0 ? (Object) 0L : failure);
    }

    private static Step<MutableTable<Row>> step(
            String description, Function<MutableTable<Row>, Object> action, Supplier<Object> onOracle) {
        try {
            return new Step<>(description, action, onOracle.get());
        } catch (Oracle.DuplicateKey e) {
            return new Step<>(description, action, ErrorCode.DUPLICATE_KEY);
        }
    }

    /** Returns the key of a row that was made, or a mix of the parts of several. It has no null. */
    private Map<String, Object> earlierKey() {
        Map<String, Object> id = made.isEmpty() || dice.percent(20) ? null : keyOf(dice.among(made));
        return id == null || id.containsValue(null) ? keyBy(RandomColumn::earlier) : id;
    }

    private Map<String, Object> keyOf(Row row) {
        return keyBy(column -> row.get(column.name));
    }

    private Map<String, Object> keyBy(Function<RandomColumn, Object> part) {
        Map<String, Object> id = new LinkedHashMap<>();
        key.forEach(column -> id.put(column.name, part.apply(column)));
        return id;
    }

    /** A time is the same key at any offset. */
    private boolean has(Row row, Map<String, Object> id) {
        return key.stream()
                .allMatch(column -> row.get(column.name) instanceof OffsetDateTime time
                        ? time.isEqual((OffsetDateTime) id.get(column.name))
                        : id.get(column.name).equals(row.get(column.name)));
    }

    private Condition<Row> matching(Map<String, Object> id) {
        return Condition.allOf(key.stream()
                .map(column -> col(column.name).<Row>eq(id.get(column.name)))
                .toList());
    }

    private String matchingSql(Map<String, Object> id) {
        return key.stream()
                .map(column -> column.name + " = " + column.literal(id.get(column.name)))
                .collect(joining(" and "));
    }

    private String holder(Map<String, Object> id) {
        return "select * from t where " + matchingSql(id);
    }

    private Row row() {
        Map<String, Object> values = new LinkedHashMap<>();
        columns.forEach(column -> values.put(column.name, column.next()));
        made.add(Row.of(values));
        return made.get(made.size() - 1);
    }

    /** Returns new values for one or two columns other than the key. */
    private Map<String, Object> values() {
        Map<String, Object> values = new LinkedHashMap<>();
        for (RandomColumn column :
                dice.times(dice.of(1, 2), () -> dice.among(columns.subList(key.size(), columns.size())))) {
            values.put(column.name, dice.percent(50) ? column.next() : column.earlier());
        }
        return values;
    }

    private static Row with(Row row, Map<String, Object> values) {
        Map<String, Object> merged = new LinkedHashMap<>(row);
        merged.putAll(values);
        return Row.of(merged);
    }
}
