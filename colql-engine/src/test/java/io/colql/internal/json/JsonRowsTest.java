package io.colql.internal.json;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatExceptionOfType;

import io.colql.ColqlException;
import io.colql.ErrorCode;
import io.colql.Schema;
import java.time.Instant;
import java.time.ZoneId;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;
import tools.jackson.databind.cfg.DateTimeFeature;
import tools.jackson.databind.json.JsonMapper;

class JsonRowsTest {
    private static final List<JsonReader> READERS = List.of(JsonReader.Jackson2.reader(), JsonReader.Jackson3.reader());

    private static final Schema PRODUCT = Schema.builder()
            .column("fullName", "string?")
            .column("price.amount", "int32?")
            .column("price.tax.rate", "int32?")
            .build();

    private static Object[] values(JsonReader reader, Schema schema, ZoneId zone, String json) {
        return new JsonRows("t", schema, zone).values((Map<?, ?>) reader.read(json.getBytes(UTF_8)));
    }

    private static Object value(JsonReader reader, String type, ZoneId zone, String json) {
        return values(reader, Schema.builder().column("v", type).build(), zone, "{\"v\":" + json + "}")[0];
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', textBlock = """
            int64                    | 9007199254740993                   | 9007199254740993
            int64                    | "9007199254740993"                 | 9007199254740993
            int8                     | 7.0                                | 7
            decimal(2)               | 1234567890123456.78                | 1234567890123456.78
            decimal(2)               | "7.9"                              | 7.90
            decimal(2)               | 1e2                                | 100.00
            float64                  | 0.1                                | 0.1
            float32                  | 3                                  | 3.0
            boolean                  | true                               | true
            dictionary(IN_TRANSIT)   | "in transit"                       | IN_TRANSIT
            uuid                     | "123E4567-E89B-12D3-A456-426614174000" | 123e4567-e89b-12d3-a456-426614174000
            date                     | "2024-05-31"                       | 2024-05-31
            date                     | [2024,5,31]                        | 2024-05-31
            datetime                 | "2024-05-31 14:30:00.5"            | 2024-05-31T14:30:00.500
            datetime                 | [2024,5,31,14,30,1,5]              | 2024-05-31T14:30:01.000000005
            timestamp                | "2024-05-31T16:30:00+02:00"        | 2024-05-31T14:30:00Z
            timestamp                | "2024-05-31T16:30+02:00[Europe/Berlin]" | 2024-05-31T14:30:00Z
            timestamp                | 1717165800.000000001               | 2024-05-31T14:30:00.000000001Z
            timestamp                | 1717165800.000000000               | 2024-05-31T14:30:00Z
            offset_datetime          | "2024-05-31T16:30:00+02:00"        | 2024-05-31T16:30+02:00
            time                     | [14,30]                            | 14:30
            time                     | "14:30:00.123456"                  | 14:30:00.123456
            duration                 | "PT1H30M"                          | PT1H30M
            duration                 | -1.500000000                       | PT-1.5S
            set(string)              | ["b","a","b"]                      | [a, b]
            list(int64)              | [2,"1",2]                          | [2, 1, 2]
            """)
    void readsAValueAsItsColumnHoldsIt(String type, String json, String expected) {
        for (JsonReader reader : READERS) {
            assertThat(value(reader, type, null, json)).hasToString(expected);
        }
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', textBlock = """
            int32           | 1.5                    | TYPE_MISMATCH  | whole number
            int32           | 1e999999999            | OUT_OF_RANGE   | int32
            decimal(2)      | 1.005                  | TYPE_MISMATCH  | 2 digits
            string          | {"a":1}                | TYPE_MISMATCH  | String
            dictionary(new) | "old"                  | UNKNOWN_VALUE  | one of new
            timestamp       | 1717165800             | TYPE_MISMATCH  | its unit
            timestamp       | 1e-999999999           | TYPE_MISMATCH  | its unit
            timestamp       | "2024-05-31T14:30:00"  | INVALID_SOURCE | set zone
            date            | [2024,2,30]            | TYPE_MISMATCH  | LocalDate
            date            | "31.05.2024"           | TYPE_MISMATCH  | 2024-05-31
            timestamp       | -14182940.900000000    | TYPE_MISMATCH  | before 1970
            timestamp       | -14182939.100000000    | TYPE_MISMATCH  | before 1970
            set(string)     | 5                      | TYPE_MISMATCH  | a Set
            list(int32)     | [1,null]               | NULL_VALUE     | null element
            """)
    void refusesWhatItsColumnCannotHold(String type, String json, ErrorCode code, String advice) {
        for (JsonReader reader : READERS) {
            assertThatExceptionOfType(ColqlException.class)
                    .isThrownBy(() -> value(reader, type, null, json))
                    .withMessageStartingWith(code + ": table 't', column 'v'")
                    .withMessageContaining(advice);
        }
    }

    @ParameterizedTest
    @ValueSource(strings = {"1970-01-01T00:00:00.000000001Z", "1969-07-20T20:17:40Z", "1970-01-01T00:00:00Z"})
    void jacksonsNumberIsTheInstantThatItWrote(String text) {
        String json = JsonMapper.builder()
                .enable(DateTimeFeature.WRITE_DATES_AS_TIMESTAMPS)
                .build()
                .writeValueAsString(Instant.parse(text));
        assertThat(json).doesNotContain("T");
        for (JsonReader reader : READERS) {
            assertThat(value(reader, "timestamp", null, json)).isEqualTo(Instant.parse(text));
        }
    }

    @Test
    void aZoneRelatesLocalTimesToInstants() {
        ZoneId berlin = ZoneId.of("Europe/Berlin");
        JsonReader reader = READERS.get(0);
        assertThat(value(reader, "timestamp", berlin, "\"2024-05-31T16:30\"")).hasToString("2024-05-31T14:30:00Z");
        assertThat(value(reader, "offset_datetime", berlin, "[2024,5,31,16,30]"))
                .hasToString("2024-05-31T16:30+02:00");
        assertThat(value(reader, "datetime", berlin, "\"2024-05-31T14:30Z\"")).hasToString("2024-05-31T16:30");
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', textBlock = """
            {"fullName":"a","price":{"amount":1,"tax":{"rate":2}},"other":{"amount":9}} | [a, 1, 2]
            {"full_name":"a","price_amount":1,"price.tax":{"RATE":2}}                   | [a, 1, 2]
            {"FULLNAME":"b","fullName":"a","full_name":"c"}                             | [a, null, null]
            {"price":null}                                                              | [null, null, null]
            """)
    void fieldsFindTheirColumns(String json, String expected) {
        assertThat(Arrays.toString(values(READERS.get(0), PRODUCT, null, json))).isEqualTo(expected);
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', textBlock = """
            {"full_name":"a","FULLNAME":"b"} | two fields fit it
            {"price":5}                      | expected an object
            {"data":{"fullName":"a"}}        | no field of the object fits
            """)
    void refusesFieldsThatDoNotFit(String json, String reason) {
        assertThatExceptionOfType(ColqlException.class)
                .isThrownBy(() -> values(READERS.get(0), PRODUCT, null, json))
                .withMessageContaining(reason);
    }

    @ParameterizedTest
    @ValueSource(strings = {"", "secret", "{\"secret\":", "{} secret", "{}{}"})
    void refusesWhatIsNotJsonWithoutQuotingIt(String text) {
        for (JsonReader reader : READERS) {
            assertThatExceptionOfType(ColqlException.class)
                    .isThrownBy(() -> reader.read(text.getBytes(UTF_8)))
                    .withMessage("INVALID_SOURCE: is not valid JSON");
        }
    }
}
