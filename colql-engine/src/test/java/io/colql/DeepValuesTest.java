package io.colql;

import static io.colql.Columns.col;
import static io.colql.Columns.lookup;
import static io.colql.Columns.part;
import static io.colql.Columns.when;
import static org.assertj.core.api.Assertions.assertThat;
import static org.junit.jupiter.params.provider.Arguments.arguments;

import java.math.BigDecimal;
import java.time.LocalDate;
import java.time.temporal.ChronoField;
import java.time.temporal.ChronoUnit;
import java.util.List;
import java.util.function.UnaryOperator;
import java.util.stream.IntStream;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.Arguments;
import org.junit.jupiter.params.provider.MethodSource;

/** Values that lie 40 deep inside each other, which never finish if each level doubles the work. */
class DeepValuesTest {
    record Loan(
            @PrimaryKey int id,
            String name,
            @ColqlType("decimal(2)") BigDecimal debt,
            LocalDate due) {}

    private static final int DEPTH = 40;
    private static final LocalDate DAY = LocalDate.of(2024, 1, 1);
    private static final ColTable<Loan> LOANS = ColTable.of(Loan.class);

    static {
        LOANS.insertMany(IntStream.range(0, 20)
                .mapToObj(id -> new Loan(id, "A", new BigDecimal("1.00"), DAY))
                .toList());
    }

    private static Arguments chain(String column, Object expected, UnaryOperator<NamedColumn> step) {
        return arguments(column, expected, step);
    }

    static List<Arguments> chains() {
        return List.of(
                chain(
                        "debt",
                        new BigDecimal("1.40"),
                        x -> x.times(new BigDecimal("1.009")).round(2)),
                chain("due", DAY.plusMonths(DEPTH), x -> x.plus(1, ChronoUnit.MONTHS)),
                chain("id", 1L, x -> when(x.gt(0), col("id")).otherwise(0)),
                chain("id", 1L, x -> when(x.plus(1).gt(1), col("id")).otherwise(0)),
                chain("id", 41L, x -> x.plus(1).orElse(0)),
                chain("id", 1L, x -> x.negate().abs()),
                chain("id", 1.0, x -> x.dividedBy(1).round(1)),
                chain("id", 1, x -> lookup(x, LOANS, col("id"))),
                chain("id", 1, x -> part(col("due").plus(x, ChronoUnit.YEARS), ChronoField.DAY_OF_YEAR)),
                chain("name", "A", x -> when(x.lower().eq("a"), col("name")).otherwise("B")),
                chain("name", "a", x -> x.concat("b").substring(0, 1).lower().orElse("c")));
    }

    @ParameterizedTest
    @MethodSource("chains")
    void oneRowIsComputedAsAPageIs(String column, Object expected, UnaryOperator<NamedColumn> step) {
        NamedColumn value = col(column);
        for (int level = 0; level < DEPTH; level++) {
            value = step.apply(value);
        }
        Query<Loan> one = LOANS.where(col("id").eq(1));

        assertThat(one.select(value.as("value")).list().get(0).get("value")).isEqualTo(expected);
        assertThat(one.where(value.eq(expected)).count()).isOne();
        assertThat(LOANS.query().orderBy(value.desc()).list()).hasSize(20);
        assertThat(LOANS.query().distinct(value)).contains(expected);
    }
}
