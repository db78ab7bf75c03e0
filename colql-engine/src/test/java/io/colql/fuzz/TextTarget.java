package io.colql.fuzz;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.junit.jupiter.api.Assertions.assertDoesNotThrow;
import static org.junit.jupiter.api.Assertions.assertEquals;

import io.colql.ColTable;
import io.colql.ColqlException;
import io.colql.ColumnType;
import io.colql.IndexDiagnostics;
import io.colql.Row;
import io.colql.Schema;
import io.colql.internal.feed.PollPositions;
import io.colql.internal.jdbc.SqliteQueryTexts;
import io.colql.internal.kafka.Decoding;
import io.colql.internal.live.RetentionRule;
import io.colql.internal.load.Converter;
import io.colql.internal.postgres.StreamMessages;
import io.colql.internal.table.Invariants;
import io.colql.internal.type.ListText;
import java.time.ZoneId;
import java.util.Collection;
import java.util.List;
import java.util.Map;

/** The parsers of short texts. Where a parser has a printer, what that prints must parse to the same. */
enum TextTarget implements FuzzTarget {
    /** A type's name, a line break, and a value as any source may spell it. */
    SOURCE_VALUE(
            "timestamp\n2024-05-31 14:30:00.123+02",
            "timestamp(6)\n2024-10-27T03:30",
            "timestamp(6)\n-infinity",
            "datetime\n2024-05-31 2:30 PM",
            "offset_datetime\n2024-05-31T14:30:00-05:45",
            "date\n2024-02-29",
            "time\n6:30 PM",
            "time\n18:30:05.25",
            "duration\n-1 days +02:00:00.5",
            "duration\n1h 30m",
            "duration\nP1DT2H3.5S",
            "decimal(2)\n-1.5e1",
            "float32\n0.1",
            "uint8\n255",
            "boolean\nWahr",
            "dictionary(NEW,PAID)\npaid",
            "set(int16)\n{1,-2}",
            "list(uuid)\n[\"00112233-4455-6677-8899-aabbccddeeff\"]") {
        @Override
        boolean accepts(String text) {
            int end = Math.max(0, text.indexOf('\n'));
            ColumnType type = ColumnType.parse(text.substring(0, end));
            Object value = stored(type, text.substring(Math.min(text.length(), end + 1)));
            String printed = value instanceof Collection<?> all ? ListText.format(all) : value.toString();
            assertEquals(value, assertDoesNotThrow(() -> stored(type, printed)));
            return true;
        }

        private static Object stored(ColumnType type, String text) {
            ColTable<Row> table = FileTarget.tableOf("value", type);
            table.insert(Row.of(Map.of("value", new Converter(type, ZoneId.of("Europe/Berlin")).convert(text))));
            return table.query().first().orElseThrow().get("value");
        }
    },

    LIST_TEXT("[\"a\\u00e9\\n\", 'b', 3]", "[0:1]={\"a \\\" b\",c}", "a; b;c", "a|b", "[]") {
        @Override
        boolean accepts(String text) {
            List<String> elements = ListText.split(text, ",;|");
            assertEquals(elements, assertDoesNotThrow(() -> ListText.split(ListText.format(elements))));
            return true;
        }
    },

    /** A request's body. Only a rule of the whole table may refuse the row that it parses to. */
    JSON_BODY(
            "{\"id\": 1, \"text\": \"a\\ud83c\\udf75\", \"flag\": true, \"real\": -1.5e3, \"price\": 7.50}",
            "{\"day\": \"2024-02-29\", \"local\": \"2024-05-31T14:30\", \"at\": \"2024-05-31T14:30:00Z\", \"id\": null}",
            "{\"opens\": \"18:30\", \"lasts\": \"PT1H\", \"tags\": [\"a\", \"b\"], \"ids\": [1, 2], \"mood\": \"ok\"}") {
        @Override
        boolean accepts(String text) {
            ColTable<Row> table = ColTable.builder(COLUMNS).build();
            Row row = table.parseJson(text);
            assertDoesNotThrow(() -> table.insert(row));
            Invariants.check(table);
            return true;
        }
    },

    INDEX_NAME("id", "lower(text)+price", " mood + LOWER( text )") {
        @Override
        boolean accepts(String text) {
            String name = indexOn(text).column();
            assertEquals(name, assertDoesNotThrow(() -> indexOn(name)).column());
            return true;
        }

        private static IndexDiagnostics indexOn(String text) {
            return ColTable.builder(COLUMNS)
                    .sortedIndex(text)
                    .build()
                    .diagnostics()
                    .indexes()
                    .get(0);
        }
    },

    /** The text of {@code @ExpireAfter}. */
    MAX_AGE("15m", " 500 ms", "365000d", "PT1H30M") {
        @Override
        boolean accepts(String text) {
            RetentionRule rule = ruleOf(text);
            assertEquals(rule, assertDoesNotThrow(() -> ruleOf(rule.maxAge().toString())));
            return true;
        }

        private static RetentionRule ruleOf(String text) {
            return RetentionRule.declaredBy("table", Map.of("at", text));
        }
    },

    /** A snapshot's position, which may be any feed's. */
    TOPIC_POSITION("kafka layout 1700000000000 0,12,999999999999999999", "kafka a 0 7") {
        @Override
        boolean accepts(String text) {
            String printed = Decoding.reprintPosition(text);
            if (printed != null) {
                assertEquals(printed, Decoding.reprintPosition(printed));
            }
            return printed != null;
        }
    },

    /** Where polling goes on from, as a snapshot has it. */
    POLL_POSITION("Long -7", "BigDecimal 0.5", "Instant 2024-05-31T14:30:00Z", "LocalDateTime 2024-05-31T14:30") {
        @Override
        boolean accepts(String text) {
            String printed = PollPositions.reprint(text);
            if (printed != null) {
                assertEquals(printed, PollPositions.reprint(printed));
            }
            return printed != null;
        }
    },

    /** A description of a table, or a row, in PostgreSQL's stream. */
    STREAM_MESSAGE("Rpublic\0items\0d\0\1\1id\0\0\0\0\27\0\0\0\0", "N\0\3t\0\0\0\00212nu") {
        @Override
        boolean accepts(String text) {
            return StreamMessages.read(text.getBytes(UTF_8));
        }
    },

    /** A query in which to find the column that the first parameter is compared with. */
    SQLITE_QUERY(
            "select * from t where \"At\" >= ? -- why\n and b = 'x?'",
            "select [a] from t /* ? */ where ?1 < t.`at` or c not in (?2, 3)",
            "select * from t where at between 5 and ?") {
        @Override
        boolean accepts(String text) {
            return SqliteQueryTexts.nameComparedWithFirstParameter(text) != null;
        }
    };

    /** A column for each way of converting a value. */
    static final Schema COLUMNS = Schema.builder()
            .column("id", "int32?")
            .column("text", "string?")
            .column("flag", "boolean?")
            .column("real", "float32?")
            .column("price", "decimal(2)?")
            .column("bits", "int64?")
            .column("day", "date?")
            .column("local", "datetime?")
            .column("at", "timestamp(6)?")
            .column("zoned", "offset_datetime?")
            .column("opens", "time?")
            .column("lasts", "duration?")
            .column("token", "uuid?")
            .column("mood", "dictionary(ok,sad)?")
            .column("tags", "set(string)?")
            .column("ids", "list(int32)?")
            .build();

    @SuppressWarnings("ImmutableEnumChecker") // It is never changed.
    private final List<String> seeds;

    TextTarget(String... seeds) {
        this.seeds = List.of(seeds);
    }

    /** Refuses a text by returning false, or with a {@link ColqlException}. */
    abstract boolean accepts(String text);

    @Override
    public List<byte[]> seeds() {
        return seeds.stream().map(text -> text.getBytes(UTF_8)).toList();
    }

    @Override
    public boolean accepts(byte[] input) {
        try {
            return accepts(new String(input, UTF_8));
        } catch (ColqlException refused) {
            return false;
        }
    }
}
