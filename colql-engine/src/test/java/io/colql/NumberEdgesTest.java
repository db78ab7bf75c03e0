package io.colql;

import static io.colql.Columns.bucket;
import static io.colql.Columns.col;
import static io.colql.Fixtures.tableOf;
import static io.colql.Refusals.assertRefused;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.withinPercentage;
import static org.junit.jupiter.params.provider.Arguments.arguments;

import java.math.BigDecimal;
import java.math.MathContext;
import java.math.RoundingMode;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.SplittableRandom;
import java.util.function.IntFunction;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.Arguments;
import org.junit.jupiter.params.provider.MethodSource;
import org.junit.jupiter.params.provider.ValueSource;

/** Buckets and spreads where a double's rounding or range would show, against exact arithmetic. */
@Tag("edges")
class NumberEdgesTest {
    private static final MathContext DIGITS = new MathContext(60);

    @Test
    void aBucketBeginsAtAPrintedMultipleOfItsWidth() {
        assertThat(bucketsOf(tableOf("float64", 0.3, 0.7, -0.3, 0.29999999999999993, -0.0), 0.1))
                .containsExactly(0.3, 0.7, -0.3, 0.2, 0.0);
        assertThat(bucketsOf(tableOf("float32", 0.3f, 0.7f, 1000000.3f), 0.1f)).containsExactly(0.3, 0.7, 1000000.3);
    }

    @ParameterizedTest
    @ValueSource(doubles = {0.1, 0.01, 0.05, 0.3, 2.5, 7, 1e-7, 110, 1e-30})
    void bucketsAgreeWithDecimals(double width) {
        SplittableRandom random = new SplittableRandom(1);
        BigDecimal step = BigDecimal.valueOf(width);
        List<Number> doubles = new ArrayList<>();
        List<Number> floats = new ArrayList<>();
        for (int i = 0; i < 300; i++) {
            double edge = step.multiply(BigDecimal.valueOf(random.nextLong() >> random.nextInt(24, 64)))
                    .doubleValue();
            doubles.addAll(List.of(edge, Math.nextDown(edge), Math.nextUp(edge), edge + width * random.nextDouble()));
            floats.add(step.multiply(BigDecimal.valueOf(random.nextInt(-9999, 9999), i % 2))
                    .floatValue());
        }

        Map.of("float64", doubles, "float32", floats).forEach((type, values) -> {
            List<Double> expected = values.stream()
                    .map(value -> new BigDecimal(value.toString())
                            .divide(step, 0, RoundingMode.FLOOR)
                            .multiply(step)
                            .doubleValue())
                    .toList();
            ColTable<Row> table = tableOf(type, values.toArray());
            assertThat(bucketsOf(table, width)).as(type).isEqualTo(expected);
            assertThat(table.where(bucket(col("v"), width).eq(expected.get(0))).count())
                    .isEqualTo(expected.stream().filter(expected.get(0)::equals).count());
        });
    }

    private static List<Object> bucketsOf(ColTable<Row> table, Number width) {
        return Fixtures.cells(table.query().select(bucket(col("v"), width).as("v")));
    }

    static Stream<Arguments> series() {
        return Stream.of(
                series("int64", i -> Long.MAX_VALUE - i),
                series("int64", i -> Long.MIN_VALUE + i % 200),
                series("int64", i -> (1L << 53) - 500 + i),
                series("int64", i -> i % 5 == 0 ? Long.MIN_VALUE : Long.MAX_VALUE - i),
                series("decimal(2)", i -> BigDecimal.valueOf(999_999_999_999_999_999L - i, 2)),
                series("decimal(2)", i -> BigDecimal.valueOf(1_000_000_000_000_000L + i % 3, 2)),
                series("float64", i -> 1e153 * (i % 17)),
                series("float64", i -> (i % 5 == 0 ? -1 : 1) * 1.7e308),
                series("float64", i -> 1e-200 * i),
                series("float64", i -> i % 2 == 0 ? i - 500.0 : 1e-200 * i),
                series("float64", i -> i < 300 ? 1e-200 * i : i < 600 ? i : 1e200 * i),
                series("float64", i -> i % 2 == 0 ? 0.1 * i : 1e300 / i));
    }

    private static Arguments series(String type, IntFunction<Number> values) {
        return arguments(type, values);
    }

    @ParameterizedTest(name = "{index}: {0}")
    @MethodSource("series")
    void aSpreadIsRightAtAnySize(String type, IntFunction<Number> values) {
        Schema schema = Schema.builder()
                .column("part", "int32")
                .column("x", type + "?")
                .column("y", "int32")
                .build();
        List<Row> rows = IntStream.range(0, 1000)
                .mapToObj(i -> Row.of(Map.of("part", i % 2, "y", i * i % 1009))
                        .with("x", i % 97 == 5 ? null : values.apply(i)))
                .toList();
        ColTable<Row> table = ColTable.builder(schema).build();
        table.insertMany(rows);
        var stddev = Aggregate.<Row>stddev("x");
        var correlation = Aggregate.<Row>correlation("y", "x");

        List<Group<Row>> groups = new ArrayList<>(
                table.query().groupBy("part").aggregate(stddev, correlation).list());
        groups.add(table.query().aggregate(stddev, correlation));

        assertThat(groups).hasSize(3).allSatisfy(group -> {
            List<Row> own = rows.stream()
                    .filter(row -> !row.isNull("x")
                            && row.entrySet().containsAll(group.key().entrySet()))
                    .toList();
            BigDecimal xx = covariance(own, "x", "x");
            BigDecimal spreads = xx.multiply(covariance(own, "y", "y")).sqrt(DIGITS);
            assertThat(group.get(stddev).orElseThrow())
                    .isCloseTo(xx.sqrt(DIGITS).doubleValue(), withinPercentage(1e-9));
            assertThat(group.get(correlation).orElseThrow())
                    .isCloseTo(covariance(own, "x", "y").divide(spreads, DIGITS).doubleValue(), withinPercentage(1e-7));
        });
    }

    @Test
    void onlyASpreadThatNoDoubleHoldsOverflows() {
        ColTable<Row> table = tableOf("float64", Double.MAX_VALUE, -Double.MAX_VALUE);

        assertRefused(ErrorCode.OVERFLOW, () -> table.query().aggregate(Aggregate.stddev("v")));
    }

    private static BigDecimal covariance(List<Row> rows, String first, String second) {
        BigDecimal n = BigDecimal.valueOf(rows.size());
        BigDecimal firsts = BigDecimal.ZERO;
        BigDecimal seconds = BigDecimal.ZERO;
        BigDecimal products = BigDecimal.ZERO;
        for (Row row : rows) {
            BigDecimal a = new BigDecimal(row.get(first).toString());
            BigDecimal b = new BigDecimal(row.get(second).toString());
            firsts = firsts.add(a, DIGITS);
            seconds = seconds.add(b, DIGITS);
            products = products.add(a.multiply(b), DIGITS);
        }
        return products.multiply(n)
                .subtract(firsts.multiply(seconds))
                .divide(n.multiply(n.subtract(BigDecimal.ONE)), DIGITS);
    }
}
