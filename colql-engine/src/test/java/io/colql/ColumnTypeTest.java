package io.colql;

import static io.colql.Fixtures.tableOf;
import static io.colql.Refusals.assertRefused;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.entry;
import static org.junit.jupiter.params.provider.Arguments.arguments;

import io.colql.Fixtures.Status;
import java.math.BigDecimal;
import java.time.Instant;
import java.time.LocalDate;
import java.time.LocalDateTime;
import java.util.Map;
import java.util.UUID;
import java.util.function.Consumer;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.Arguments;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.MethodSource;
import org.junit.jupiter.params.provider.ValueSource;

class ColumnTypeTest {
    static Stream<Arguments> names() {
        return Stream.of(
                arguments("int8", ColumnType.INT8, Byte.class),
                arguments("int16", ColumnType.INT16, Short.class),
                arguments("int32", ColumnType.INT32, Integer.class),
                arguments("int64", ColumnType.INT64, Long.class),
                arguments("uint8", ColumnType.UINT8, Integer.class),
                arguments("uint16", ColumnType.UINT16, Integer.class),
                arguments("uint32", ColumnType.UINT32, Long.class),
                arguments("float32", ColumnType.FLOAT32, Float.class),
                arguments("float64", ColumnType.FLOAT64, Double.class),
                arguments("decimal(2)", ColumnType.decimal(2), BigDecimal.class),
                arguments("boolean", ColumnType.BOOLEAN, Boolean.class),
                arguments("dictionary(new,paid)", ColumnType.dictionary("new", "paid"), String.class),
                arguments("string", ColumnType.STRING, String.class),
                arguments("date", ColumnType.DATE, LocalDate.class),
                arguments("datetime", ColumnType.DATETIME, LocalDateTime.class),
                arguments("datetime(6)", ColumnType.datetime(6), LocalDateTime.class),
                arguments("timestamp", ColumnType.TIMESTAMP, Instant.class),
                arguments("timestamp(6)", ColumnType.timestamp(6), Instant.class),
                arguments("uuid", ColumnType.UUID, UUID.class));
    }

    @ParameterizedTest
    @MethodSource("names")
    void aNameReadsBackAsItsType(String name, ColumnType type, Class<?> javaType) {
        assertThat(ColumnType.parse(name))
                .isEqualTo(type)
                .hasSameHashCodeAs(type)
                .hasToString(name);
        assertThat(ColumnType.parse(name + "?"))
                .isEqualTo(type.nullable())
                .isNotEqualTo(type)
                .hasToString(name + "?");
        assertThat(type.isNullable()).isFalse();
        assertThat(type.nullable().isNullable()).isTrue();
        assertThat(type.javaType()).isEqualTo(javaType);
    }

    @Test
    void awkwardDictionaryValuesSurviveTheirName() {
        ColumnType type = ColumnType.dictionary("", " a", "b,c", "say \"hi\"", "(x)", "why?", ")", "\t", "\"");

        assertThat(ColumnType.parse(type.toString()).values()).isEqualTo(type.values());
        assertThat(ColumnType.parse("dictionary(a, \"b,c\")").values()).containsExactly("a", "b,c");
    }

    @Test
    void anEnumIsTheDictionaryOfItsNames() {
        ColumnType type = ColumnType.dictionary(Status.class);

        assertThat(type).isEqualTo(ColumnType.dictionary("NEW", "PAID", "SHIPPED"));
        assertThat(type.parseValue("PAID")).isEqualTo(Status.PAID);
    }

    @ParameterizedTest
    @ValueSource(
            strings = {
                "",
                "?",
                "int",
                "int32??",
                "int32(1)",
                "decimal",
                "decimal()",
                "decimal(19)",
                "decimal(-1)",
                "decimal(2",
                "decimal(99999999999)",
                "timestamp(3)",
                "dictionary",
                "dictionary()",
                "dictionary(a,a)",
                "dictionary(a,)",
                "dictionary(\"a)",
                "dictionary(\"a\"b)"
            })
    void aBadNameIsRefused(String name) {
        assertRefused(ErrorCode.INVALID_SCHEMA, () -> ColumnType.parse(name));
    }

    @Test
    void anUnknownNameListsTheKnownOnes() {
        assertRefused(ErrorCode.INVALID_SCHEMA, () -> ColumnType.parse("varchar"))
                .hasMessageContainingAll("varchar", "string", "int32", "decimal");
    }

    static Stream<Arguments> texts() {
        return Stream.of(
                arguments("int8", "-128", (byte) -128),
                arguments("int16", "300", (short) 300),
                arguments("uint8", "255", 255),
                arguments("uint32", "4294967295", 4_294_967_295L),
                arguments("int64", "9007199254740993", 9_007_199_254_740_993L),
                arguments("float32", "0.7", 0.7f),
                arguments("float64", "1e-3", 0.001),
                arguments("decimal(2)", "7.5", new BigDecimal("7.50")),
                arguments("boolean", "false", false),
                arguments("dictionary(a,b)", "b", "b"),
                arguments("string", " as is ", " as is "),
                arguments("date", "2024-02-29", LocalDate.of(2024, 2, 29)),
                arguments("datetime", "2024-02-29T10:15", LocalDateTime.of(2024, 2, 29, 10, 15)),
                arguments("timestamp", "2024-02-29T10:15:00+01:00", Instant.parse("2024-02-29T09:15:00Z")),
                arguments("uuid", "00000000-0000-0001-0000-000000000002", new UUID(1, 2)));
    }

    @ParameterizedTest
    @MethodSource("texts")
    void textBecomesAValueOfTheJavaType(String type, String text, Object value) {
        assertThat(ColumnType.parse(type).parseValue(text)).isEqualTo(value);
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', textBlock = """
                    int32           | abc                  | TYPE_MISMATCH
                    int32           | ''                   | TYPE_MISMATCH
                    int32           | 1.5                  | TYPE_MISMATCH
                    uint8           | 256                  | OUT_OF_RANGE
                    int64           | 9223372036854775808  | OUT_OF_RANGE
                    int64           | 1e999999999          | OUT_OF_RANGE
                    int64           | 1e-999999999         | TYPE_MISMATCH
                    decimal(2)      | 1e999999999          | OUT_OF_RANGE
                    float64         | NaN                  | TYPE_MISMATCH
                    float64         | 1.5d                 | TYPE_MISMATCH
                    float64         | 1e999                | OUT_OF_RANGE
                    float32         | 1e39                 | OUT_OF_RANGE
                    boolean         | maybe                | TYPE_MISMATCH
                    dictionary(a,b) | c                    | UNKNOWN_VALUE
                    date            | 2023-02-29           | TYPE_MISMATCH
                    timestamp       | 2024-02-29T10:15:00  | TYPE_MISMATCH
                    timestamp       | 9999-01-01T00:00:00Z | OUT_OF_RANGE
                    uuid            | 1-2-3-4-5            | TYPE_MISMATCH
                    """)
    void textThatDoesNotFitIsRefused(String type, String text, ErrorCode code) {
        assertRefused(code, () -> ColumnType.parse(type).parseValue(text));
    }

    @ParameterizedTest
    @MethodSource("names")
    void anIndexCanBeMadeWhereTheTypeSupportsIt(String name, ColumnType type, Class<?> javaType) {

        ColTable<Row> table = tableOf(name);
        Map<IndexKind, Consumer<String>> creators = Map.of(
                IndexKind.UNIQUE, table::createUniqueIndex,
                IndexKind.EQUALITY, table::createIndex,
                IndexKind.SORTED, table::createSortedIndex);

        creators.forEach((kind, create) -> {
            assertThat(type.supports(kind)).isEqualTo(javaType != Boolean.class);
            if (type.supports(kind)) {
                create.accept("v");
                assertThat(table.diagnostics().indexes()).anyMatch(index -> index.kind() == kind);
            } else {
                assertRefused(ErrorCode.INVALID_INDEX, () -> create.accept("v"))
                        .hasMessageContainingAll("cells", "'v'");
            }
        });
    }

    @Test
    void aSchemaKeepsItsOrderAndRefusesBadNames() {
        Schema schema = Schema.builder()
                .column("b", "int32")
                .column("B", ColumnType.STRING)
                .build();

        assertThat(schema.names()).containsExactly("b", "B");
        assertThat(schema.columns()).containsExactly(entry("b", ColumnType.INT32), entry("B", ColumnType.STRING));
        assertThat(schema)
                .isEqualTo(Schema.builder()
                        .column("b", "int32")
                        .column("B", "string")
                        .build())
                .isNotEqualTo(Schema.builder()
                        .column("B", "string")
                        .column("b", "int32")
                        .build());
        assertRefused(ErrorCode.INVALID_COLUMN, () -> schema.type("c"));
        assertRefused(ErrorCode.INVALID_SCHEMA, () -> Schema.builder().build());
        assertRefused(ErrorCode.INVALID_SCHEMA, () -> Schema.builder().column(" ", "int32"));
        assertRefused(
                ErrorCode.INVALID_SCHEMA,
                () -> Schema.builder().column("a", "int32").column("a", "int64"));
    }
}
