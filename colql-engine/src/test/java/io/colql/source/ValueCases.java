package io.colql.source;

import static org.assertj.core.api.Assertions.assertThat;
import static org.junit.jupiter.api.DynamicTest.dynamicTest;

import io.colql.ColqlException;
import io.colql.ColumnType;
import io.colql.Schema;
import java.time.ZoneId;
import java.util.List;
import java.util.concurrent.Callable;
import java.util.function.Function;
import java.util.stream.Stream;
import org.junit.jupiter.api.DynamicTest;

/** What a value becomes in a column, whichever source it comes from. */
public final class ValueCases {
    /** The zone that each source is given. */
    public static final ZoneId ZONE = ZoneId.of("Europe/Berlin");

    /** The column's type, the source's text, a type of PostgreSQL's that holds it or none, and the value or error. */
    private static final String TABLE = """
            int64              | 9007199254740993               | int8          | 9007199254740993
            int8               | -7.0                           | numeric       | -7
            int32              | 1e3                            | float8        | 1000
            int32              | 1.5                            | numeric       | TYPE_MISMATCH
            int8               | 128                            | int2          | OUT_OF_RANGE
            int32              | seven                          |               | TYPE_MISMATCH
            decimal(2)         | 1234567890123456.78            | numeric       | 1234567890123456.78
            decimal(2)         | 7.9                            | float8        | 7.90
            decimal(2)         | 1.005                          | numeric       | TYPE_MISMATCH
            float32            | 1234567                        | real          | 1234567.0
            float64            | 0.30000000000000004            | float8        | 0.30000000000000004
            float64            | NaN                            | float8        | TYPE_MISMATCH
            boolean            | true                           | bool          | true
            boolean            | 1                              | int2          | true
            boolean            | 0                              | numeric       | false
            boolean            | N                              | char(3)       | false
            boolean            | Off                            | bool          | false
            boolean            | WAHR                           |               | true
            boolean            | 2                              | int2          | TYPE_MISMATCH
            string             | 007                            | varchar(9)    | 007
            string             | 12.50                          | numeric       | 12.50
            string             | English                        | char(20)      | English
            string             | infinity                       | date          | infinity
            dictionary(ON_WAY) | on way                         | char(9)       | ON_WAY
            dictionary(1,2)    | 2                              | int4          | 2
            dictionary(ON_WAY) | lost                           |               | UNKNOWN_VALUE
            uuid               | 123E4567-E89B-12D3-A456-426614174000 | uuid    | 123e4567-e89b-12d3-a456-426614174000
            uuid               | 1-2-3-4-5                      |               | TYPE_MISMATCH
            date               | 2024-05-31                     | date          | 2024-05-31
            date               | 2024-05-31 00:00:00            | timestamp     | 2024-05-31
            date               | +10000-01-01                   |               | +10000-01-01
            date               | 2024-05-31 14:30:00            | timestamp     | TYPE_MISMATCH
            date               | 2024-02-30                     |               | TYPE_MISMATCH
            date               | infinity                       | date          | +999999999-12-31
            date               | -infinity                      | date          | -999999999-01-01
            datetime           | 2024-05-31T14:30:00.5          | timestamp     | 2024-05-31T14:30:00.500
            datetime           | 2024-05-31                     | date          | 2024-05-31T00:00
            datetime           | 2024-05-31 12:30:00Z           | timestamptz   | 2024-05-31T14:30
            datetime           | 9999-12-31 00:00:00            | timestamp     | OUT_OF_RANGE
            datetime           | infinity                       | timestamp     | 2261-12-31T23:59:59.999999999
            datetime(6)        | -Infinity                      | timestamp     | 0001-01-01T00:00
            datetime(6)        | 1969-12-31 23:59:59.999999999  |               | 1969-12-31T23:59:59.999999
            timestamp          | 2024-05-31 14:30:00+02         | timestamptz   | 2024-05-31T12:30:00Z
            timestamp          | 2024-05-31 14:30:00 +0530      | timestamptz   | 2024-05-31T09:00:00Z
            timestamp          | 2024-05-31 14:30:00 UTC        | timestamptz   | 2024-05-31T14:30:00Z
            timestamp          | 2024-05-31t14:30z              |               | 2024-05-31T14:30:00Z
            timestamp          | 1890-01-01 00:53:28+00:53:28   | timestamptz   | 1890-01-01T00:00:00Z
            timestamp          | 2024-05-31T14:30+02:00[Europe/Berlin] |        | 2024-05-31T12:30:00Z
            timestamp          | 2024-05-31 14:30               | timestamp     | 2024-05-31T12:30:00Z
            timestamp          | 2024-05-31                     | date          | 2024-05-30T22:00:00Z
            timestamp          | 2024-10-27 02:30:00            | timestamp     | INVALID_SOURCE
            timestamp          | 2024-05-31 14:30 CET           |               | TYPE_MISMATCH
            timestamp          | -infinity                      | timestamptz   | 1678-01-01T00:00:00Z
            timestamp(6)       | infinity                       | timestamptz   | 9999-12-31T23:59:59.999999Z
            timestamp(6)       | infinity                       | date          | 9999-12-31T23:59:59.999999Z
            timestamp(6)       | 2024-05-31T14:30:00.123456789Z |               | 2024-05-31T14:30:00.123456Z
            offset_datetime    | 2024-05-31 17:45:00+05:45      |               | 2024-05-31T17:45+05:45
            offset_datetime    | 2024-05-31 14:30:00            | timestamp     | 2024-05-31T14:30+02:00
            offset_datetime(6) | infinity                       | timestamptz   | 9999-12-31T23:59:59.999999Z
            time               | 14:30:00.123456                | time          | 14:30:00.123456
            time               | 6:30 PM                        | time          | 18:30
            time               | 24:00:00                       | time          | TYPE_MISMATCH
            duration           | PT1H30M                        | interval      | PT1H30M
            duration           | -1 days +02:00:00              | interval      | PT-22H
            duration           | P0Y0M3DT4H5M6.5S               | interval      | PT76H5M6.5S
            duration           | 10:15:30                       | time          | PT10H15M30S
            duration           | infinity                       |               | PT2562047H47M16.854775807S
            duration           | 1 mon                          | interval      | INVALID_SOURCE
            duration           | P0Y1M0DT0H0M0S                 | interval      | INVALID_SOURCE
            set(string)        | b,a                            |               | [a, b]
            list(string)       | {b,"a c"}                      | char(5)[]     | [b, a c]
            list(string)       | ["b", "a,c"]                   | jsonb         | [b, a,c]
            list(int64)        | {2,1,2}                        | int4[]        | [2, 1, 2]
            list(int8)         | [300]                          | json          | OUT_OF_RANGE
            list(int32)        | {1,NULL}                       | int4[]        | NULL_VALUE
            """;

    /** The SQL type is empty if only text holds the value. */
    public record Case(ColumnType type, String text, String sqlType, String expected) {
        /** Returns the columns {@code id} and {@code v}. */
        public Schema schema() {
            return Schema.builder().column("id", "int32").column("v", type).build();
        }

        /** Returns the text as a JSON string and, if it is a number, a boolean or an array, also as that. */
        public List<String> json() {
            String quoted = '"' + text.replace("\"", "\\\"") + '"';
            return text.matches("true|\\[.*]|-?(0|[1-9]\\d*)(\\.\\d+)?(e\\d+)?")
                    ? List.of(quoted, text)
                    : List.of(quoted);
        }

        /** Checks the value that a source gives, or the code of its refusal. */
        public void check(Callable<Object> source) throws Exception {
            Object outcome;
            try {
                outcome = source.call();
                assertThat(outcome).as("%s", this).isInstanceOf(type.javaType());
            } catch (ColqlException refusal) {
                assertThat(refusal.column()).as("%s: %s", this, refusal).isEqualTo("v");
                outcome = refusal.code();
            }
            assertThat(outcome).as("%s", this).hasToString(expected);
        }
    }

    private ValueCases() {}

    public static Stream<Case> all() {
        return TABLE.lines()
                .map(line -> line.split(" *\\| *"))
                .map(cells -> new Case(ColumnType.parse(cells[0]), cells[1], cells[2], cells[3]));
    }

    /** Returns a test of each case, for a source that gives the cell of {@code v}. */
    public static Stream<DynamicTest> through(Function<Case, Object> source) {
        return all().map(each -> dynamicTest(each.toString(), () -> each.check(() -> source.apply(each))));
    }
}
