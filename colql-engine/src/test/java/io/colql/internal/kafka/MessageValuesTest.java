package io.colql.internal.kafka;

import static io.colql.internal.kafka.Decoding.message;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatExceptionOfType;

import io.colql.ColumnType;
import io.colql.ErrorCode;
import io.colql.Schema;
import io.colql.feed.FeedException;
import io.colql.source.ValueCases;
import io.colql.source.ValueCases.Case;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class MessageValuesTest {
    private static Object cell(Schema schema, boolean debezium, String value) {
        return Decoding.apply(Decoding.table(schema), debezium, List.of(message("1", value)))
                .findByKey(1)
                .orElseThrow()
                .get("v");
    }

    @Test
    void takesTheValuesOfEverySource() throws Exception {
        for (Case each : ValueCases.all().toList()) {
            for (String json : each.json()) {
                String row = "{\"id\": 1, \"v\": " + json + "}";
                each.check(() -> cell(each.schema(), false, row));
                each.check(() -> cell(each.schema(), true, "{\"op\": \"c\", \"after\": " + row + "}"));
            }
        }
    }

    /** The types and settings that the recorded events lack, with values as Debezium 3.4 writes them. */
    @ParameterizedTest
    @CsvSource(delimiter = '|', quoteCharacter = '`', textBlock = """
            timestamp    | 'name':'org.apache.kafka.connect.data.Timestamp' | 1782907200000        | 2026-07-01T12:00:00Z
            datetime     | 'name':'org.apache.kafka.connect.data.Timestamp' | 1782907200000        | 2026-07-01T12:00
            timestamp    | 'name':'io.debezium.time.Timestamp'              | 1782907200000        | 2026-07-01T10:00:00Z
            datetime(6)  | 'name':'io.debezium.time.MicroTimestamp'         | 9223372036825200000  | 9999-12-31T23:59:59.999999
            datetime(6)  | 'name':'io.debezium.time.Timestamp'              | -9223372036832400    | 0001-01-01T00:00
            datetime(6)  | 'name':'io.debezium.time.IsoTimestamp'   | '+294247-01-10T04:00:25.2Z'  | 9999-12-31T23:59:59.999999
            datetime(6)  | 'name':'io.debezium.time.IsoTimestamp'   | '-290308-12-21T19:59:27.6Z'  | 0001-01-01T00:00
            date         | 'name':'io.debezium.time.Date'                   | -622191233           | +999999999-12-31
            date         | 'name':'io.debezium.time.IsoDate'                | '+292269055-12-03Z'  | -999999999-01-01
            duration     | 'name':'io.debezium.time.Interval'               | 'P0Y0M0DT0H0M-0.5S'  | PT-0.5S
            datetime     | 'name':'io.debezium.time.MicroTimestamp'         | -1                   | 1969-12-31T23:59:59.999999
            date         | 'name':'io.debezium.time.Year'                   | 2026                 | 2026-01-01
            duration     | 'name':'io.debezium.time.MicroTime'              | 3020399000000        | PT838H59M59S
            string       | 'name':'io.debezium.time.MicroTime'              | 36900000000          | 10:15:00
            int64        | 'name':'io.debezium.data.Bits','parameters':{'length':'12'} | 'AQg='    | 2049
            string       | 'name':'io.debezium.data.Bits','parameters':{'length':'4'}  | 'BQ=='    | 0101
            date         | 'name':'io.debezium.time.Date'                   | 'soon'               | INVALID_SOURCE
            string       | 'parameters':{'__debezium.source.column.type':'BPCHAR'}  | 'en   '      | en
            list(string) | 'parameters':{'__debezium.source.column.type':'_BPCHAR'} | ['en   ']    | [en]
            string       | 'parameters':{'__debezium.source.column.type':'BIGINT UNSIGNED'} | -1   | 18446744073709551615
            """)
    void aSchemaSaysWhatAValueMeans(String type, String field, String json, String expected) throws Exception {
        Case each = new Case(ColumnType.parse(type), json, "", expected);
        String value = "{'schema':{'fields':[{'field':'v',%s}]},'payload':{'v':%s}}"
                .formatted(field, json)
                .replace('\'', '"');
        each.check(() -> cell(each.schema(), false, value));
        each.check(() -> cell(each.schema(), true, value));
    }

    @Test
    void aMessageOfTooManyValuesIsRefusedBeforeItIsParsed() {
        Schema schema =
                Schema.builder().column("id", "int32").column("v", "string").build();
        String objects = "{},".repeat(300_000);
        assertThat(cell(schema, false, "{\"v\": \"\\\"" + objects + "\"}")).isEqualTo('"' + objects);
        assertThatExceptionOfType(FeedException.class)
                .isThrownBy(() -> cell(schema, false, "{\"v\": \"\\\\\", \"other\": [" + objects + "{}]}"))
                .returns(ErrorCode.LIMIT_EXCEEDED, FeedException::code)
                .withMessageContaining("500000");
    }
}
