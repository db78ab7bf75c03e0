package io.colql;

import static io.colql.Columns.col;
import static io.colql.Fixtures.once;
import static io.colql.Refusals.assertRefused;
import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.ObjectMapper;
import io.colql.internal.table.Invariants;
import io.colql.testing.ManualClock;
import io.colql.testing.ManualExecutor;
import java.io.IOException;
import java.nio.file.Files;
import java.time.Duration;
import java.util.ArrayList;
import java.util.Collection;
import java.util.Comparator;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.MethodSource;

/** Replays the scenarios recorded from the TypeScript ColQL 0.6.0, step for step. */
class ScenarioTest {
    private static final ObjectMapper JSON = new ObjectMapper();

    /** JavaScript has one number type. Every recorded sum is exact in it, so no tolerance is needed. */
    private static final Comparator<JsonNode> BY_VALUE = (a, b) -> a.isNumber() && b.isNumber()
            ? Double.compare(a.doubleValue(), b.doubleValue())
            : a.toString().compareTo(b.toString());

    static List<String> scenarios() {
        return List.of(
                "rows-0-seed-1",
                "rows-5-seed-2",
                "rows-64-seed-3",
                "rows-1000-seed-4",
                "rows-5000-seed-5",
                "rows-70000-seed-6",
                "rows-150000-seed-7");
    }

    @ParameterizedTest
    @MethodSource("scenarios")
    void agreesUnderTheDefaults(String scenario) throws IOException {
        List<JsonNode> lines = lines(scenario);
        replay(lines, ColTable.builder(schema(lines.get(0))).build(), () -> {});
    }

    @Tag("edges")
    @ParameterizedTest
    @MethodSource("scenarios")
    void agreesWhileRebuildsAreSteppedAtRandom(String scenario) throws IOException {
        List<JsonNode> lines = lines(scenario);
        ManualExecutor executor = new ManualExecutor();
        ManualClock clock = new ManualClock();
        Dice dice = new Dice(scenario.hashCode());
        ColTable<Row> table = ColTable.builder(schema(lines.get(0)))
                .indexing(IndexingPolicy.defaults().withBackgroundThresholdRows(0))
                .executor(executor)
                .clock(clock)
                .build();

        replay(lines, table, () -> {
            clock.advance(Duration.ofSeconds(1));
            dice.times(dice.of(0, 0, 1, 2, 5, 50), executor::runNext);
        });

        executor.runAll();
        Invariants.check(table);
        assertThat(table.diagnostics().indexes()).allMatch(index -> index.failureCount() == 0, "never failed");
        if (table.size() > 500) {
            assertThat(table.diagnostics().decisions().get(SchedulerDecision.SCHEDULED))
                    .isPositive();
        }
    }

    private static List<JsonNode> lines(String scenario) throws IOException {
        List<JsonNode> lines = new ArrayList<>();
        for (String line : Files.readAllLines(TestData.file("reference/scenarios/" + scenario + ".jsonl"))) {
            lines.add(JSON.readTree(line));
        }
        return lines;
    }

    private static Schema schema(JsonNode header) {
        Schema.Builder schema = Schema.builder();
        for (JsonNode column : header.get("columns")) {
            schema.column(
                    column.get("name").asText(),
                    column.has("values")
                            ? ColumnType.dictionary(JSON.convertValue(column.get("values"), String[].class))
                            : ColumnType.parse(column.get("type").asText()));
        }
        return schema.build();
    }

    private static void replay(List<JsonNode> lines, ColTable<Row> table, Runnable betweenSteps) {
        assertThat(lines).hasSizeGreaterThan(300);
        for (JsonNode step : lines.subList(1, lines.size())) {
            if (step.has("error")) {
                ErrorCode code = ErrorCode.valueOf(step.get("error").asText().substring("COLQL_".length()));
                List<Number> before = fingerprint(table);
                assertRefused(code, () -> run(step, table));
                assertThat(fingerprint(table)).as("after %s", step).isEqualTo(before);
            } else {
                JsonNode actual = JSON.valueToTree(run(step, table));
                if (step.has("expect")) {
                    assertThat(step.get("expect").equals(BY_VALUE, actual))
                            .as("%s gave %s", step, actual)
                            .isTrue();
                }
            }
            betweenSteps.run();
        }
        Invariants.check(table);
    }

    private static List<Number> fingerprint(ColTable<Row> table) {
        return List.of(
                table.size(),
                table.query().sum("id"),
                table.query().sum("hash"),
                table.query().sum("score"));
    }

    private static Object run(JsonNode step, ColTable<Row> table) {
        String column = step.path("column").asText();
        Query<Row> query = selection(step, table);
        String op = step.get("op").asText();
        return switch (op) {
            case "generate" -> {
                int first = step.get("firstId").asInt();
                IntStream ids = IntStream.range(first, first + step.get("count").asInt());
                yield table.insertMany(once(ids.mapToObj(id -> generated(id, table.schema()))));
            }
            case "insert" ->
                table.insertMany(step.get("rows")
                        .valueStream()
                        .map(row -> Row.of(map(row)))
                        .toList());
            case "createIndex", "dropIndex" ->
                index(table, op + " " + step.get("kind").asText(), column);
            case "count" -> query.count();
            case "first" -> query.first().orElse(null);
            case "sum" -> query.sum(column);
            case "avg" -> query.avg(column).stream().boxed().findAny().orElse(null);
            case "min" -> query.min(column).orElse(null);
            case "max" -> query.max(column).orElse(null);
            case "list" -> {
                List<Row> rows = query.list();
                int hash =
                        rows.stream().mapToInt(row -> (int) row.getLong("id")).reduce(0, (h, id) -> 31 * h + id);
                yield Map.of("count", rows.size(), "idHash", hash);
            }
            case "top" -> values(query.top(step.get("n").asInt(), column), column);
            case "bottom" -> values(query.bottom(step.get("n").asInt(), column), column);
            case "update" -> query.update(map(step.get("set")));
            case "delete" -> query.delete();
            case "findBy" -> table.findBy(column, value(step.get("value"))).orElse(null);
            case "updateBy" -> table.updateBy(column, value(step.get("value")), map(step.get("set")));
            case "deleteBy" -> table.deleteBy(column, value(step.get("value")));
            default -> throw new AssertionError(op);
        };
    }

    private static Object index(ColTable<Row> table, String action, String column) {
        switch (action) {
            case "createIndex equality" -> table.createIndex(column);
            case "createIndex sorted" -> table.createSortedIndex(column);
            case "createIndex unique" -> table.createUniqueIndex(column);
            case "dropIndex equality" -> assertThat(table.dropIndex(column)).isTrue();
            case "dropIndex sorted" -> assertThat(table.dropSortedIndex(column)).isTrue();
            case "dropIndex unique" -> assertThat(table.dropUniqueIndex(column)).isTrue();
            default -> throw new AssertionError(action);
        }
        return null;
    }

    private static Query<Row> selection(JsonNode step, ColTable<Row> table) {
        Query<Row> query = table.query();
        for (JsonNode triple : step.path("where")) {
            query = query.where(
                    condition(col(triple.get(0).asText()), triple.get(1).asText(), value(triple.get(2))));
        }
        query = step.has("offset") ? query.offset(step.get("offset").asLong()) : query;
        return step.has("limit") ? query.limit(step.get("limit").asLong()) : query;
    }

    private static Condition<Row> condition(NamedColumn column, String operator, Object value) {
        return switch (operator) {
            case "=" -> column.eq(value);
            case "!=" -> column.ne(value);
            case ">" -> column.gt(value);
            case ">=" -> column.gte(value);
            case "<" -> column.lt(value);
            case "<=" -> column.lte(value);
            case "in" -> column.in((Collection<?>) value);
            case "not in" -> column.notIn((Collection<?>) value);
            default -> throw new AssertionError(operator);
        };
    }

    private static Row generated(int id, Schema schema) {
        return Row.of(Map.ofEntries(
                Map.entry("id", id),
                Map.entry("age", mix(id, 1) % 256),
                Map.entry("port", mix(id, 2) % 65_536),
                Map.entry("delta", mix(id, 3) % 65_536 - 32_768),
                Map.entry("balance", (int) mix(id, 4)),
                Map.entry("hash", mix(id, 5)),
                Map.entry("ratio", (mix(id, 6) % 4001 - 2000) / 4.0),
                Map.entry("score", (mix(id, 7) % 800_001 - 400_000) / 8.0),
                Map.entry("active", mix(id, 8) % 3 == 0),
                Map.entry("status", schema.type("status").values().get((int) (mix(id, 9) % 5))),
                Map.entry("city", schema.type("city").values().get((int) (mix(id, 10) % 300)))));
    }

    private static long mix(int id, int k) {
        int x = id * 16 + k;
        x = (x ^ (x >>> 16)) * 0x45d9f3b;
        x = (x ^ (x >>> 16)) * 0x45d9f3b;
        return Integer.toUnsignedLong(x ^ (x >>> 16));
    }

    private static List<Object> values(List<Row> rows, String column) {
        return rows.stream().map(row -> row.get(column)).toList();
    }

    private static Object value(JsonNode node) {
        return JSON.convertValue(node, Object.class);
    }

    private static Map<String, Object> map(JsonNode node) {
        Map<String, Object> values = new HashMap<>();
        node.forEachEntry((name, value) -> values.put(name, value(value)));
        return values;
    }
}
