package io.colql.fuzz;

import static io.colql.Columns.col;
import static java.nio.charset.StandardCharsets.UTF_16;
import static java.nio.charset.StandardCharsets.UTF_8;
import static org.junit.jupiter.api.Assertions.assertArrayEquals;
import static org.junit.jupiter.api.Assertions.assertDoesNotThrow;
import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertTrue;

import io.colql.ColTable;
import io.colql.ColqlException;
import io.colql.ColumnType;
import io.colql.Condition;
import io.colql.ErrorCode;
import io.colql.Row;
import io.colql.Schema;
import io.colql.internal.snapshot.Forgery;
import io.colql.internal.snapshot.Samples;
import io.colql.internal.snapshot.TypeScriptTest;
import io.colql.internal.table.Invariants;
import io.colql.internal.type.ListText;
import io.colql.source.Csv;
import java.io.ByteArrayInputStream;
import java.io.StringWriter;
import java.util.ArrayList;
import java.util.Collection;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;

/** The readers of files, and of the type names in them. */
enum FileTarget implements FuzzTarget {
    /** A snapshot as it lies on disk. Nearly every change is caught by a checksum. */
    SNAPSHOT_FILE {
        @Override
        public List<byte[]> seeds() {
            return SNAPSHOT_CONTENT.seeds().stream()
                    .map(content -> Forgery.seal(content, 2, 100))
                    .toList();
        }

        @Override
        public boolean accepts(byte[] input) {
            return acceptsSnapshot(input);
        }
    },

    /** A snapshot's content, which is given right checksums so that changes get past them. */
    SNAPSHOT_CONTENT {
        @Override
        public List<byte[]> seeds() {
            return Stream.concat(
                            contentsOf(Samples.random(70, 1), Samples.everyType()).stream(),
                            contentsOf(Samples.formatTwoTypes(), Samples.formatTwoTypes()).stream())
                    .toList();
        }

        @Override
        public boolean accepts(byte[] input) {
            return acceptsSnapshot(Forgery.seal(input, 2, 1001));
        }
    },

    /** The same in format 1. */
    FORMAT_1_CONTENT {
        @Override
        public List<byte[]> seeds() {
            return List.of(Forgery.unseal(Samples.fixture("format-1-types.colql")));
        }

        @Override
        public boolean accepts(byte[] input) {
            return acceptsSnapshot(Forgery.seal(input, 1, 1001));
        }
    },

    TYPESCRIPT_SNAPSHOT {
        @Override
        public List<byte[]> seeds() {
            return List.of(TypeScriptTest.sample());
        }

        @Override
        public boolean accepts(byte[] input) {
            return acceptsSnapshot(input);
        }
    },

    /** A type's name, a line break, and a value to parse as that type. */
    TYPE_NAME {
        @Override
        public List<byte[]> seeds() {
            return Stream.of(Samples.everyType(), Samples.formatTwoTypes())
                    .flatMap(types -> types.query().limit(3).stream())
                    .flatMap(row -> row.entrySet().stream())
                    .map(cell -> cell.getKey() + "?\n"
                            + (cell.getValue() instanceof Collection<?> all ? ListText.format(all) : cell.getValue()))
                    .map(text -> text.getBytes(UTF_8))
                    .toList();
        }

        @Override
        public boolean accepts(byte[] input) {
            String text = new String(input, UTF_8);
            int end = Math.max(0, text.lastIndexOf('\n'));
            ColumnType type;
            Object value;
            try {
                type = ColumnType.parse(text.substring(0, end));
                assertEquals(type, assertDoesNotThrow(() -> ColumnType.parse(type.toString())));
                value = type.parseValue(text.substring(end + 1));
            } catch (ColqlException refused) {
                return false;
            }
            ColTable<Row> table = tableOf("value", type);
            table.insert(Row.of(Map.of("value", value)));
            assertEquals(value, table.query().first().orElseThrow().get("value"));
            return true;
        }
    },

    /** A file whose columns are inferred. If they can be, the file must then load into them. */
    CSV {
        @Override
        public List<byte[]> seeds() {
            String plain = """
                    id,zip,price,paid,day,at,key,note
                    1,01234,7.50,true,2024-02-29,2024-05-31T14:30:00Z,00112233-4455-6677-8899-aabbccddeeff,"a ""b"", c"
                    9007199254740993,10115,-1e3,false,NA,2024-05-31 14:30:00.123+02:00,,"two
                    lines"
                    """;
            String german = """
                    Umsätze

                    Tag;Betrag;Zeit;Ja
                    31.05.2024;1.234,50;31.05.2024 14:30;yes
                    01.06.2024;-0,5;01.06.2024 09:05:01;no
                    """.replace("\n", "\r\n");
            String tabs = "sep\twhen\tsum\na\t5/31/2024 2:30 PM\t1,234.5\nb\t6/1/2024 12:00 AM\t12\n";
            return Stream.concat(
                            Stream.of(plain, german, tabs).map(text -> text.getBytes(UTF_8)),
                            Stream.of(german.getBytes(UTF_16)))
                    .toList();
        }

        @Override
        public boolean accepts(byte[] input) {
            Csv csv =
                    Csv.from("fuzz.csv", () -> new ByteArrayInputStream(input)).nullValues("NA");
            try {
                csv.schema();
            } catch (ColqlException refused) {
                return false;
            }
            checkSound(csv.toTable());
            return true;
        }
    },

    /** A file for columns of the types that are never inferred. What loads must come back from an export. */
    DECLARED_CSV {
        @Override
        public List<byte[]> seeds() {
            return List.of("""
                    tags,ids,at,opens,lasts
                    "[""a\\u00e9"", 'b']",1;2,2024-05-31 14:30+05:45,6:30 PM,-1 days +02:00:00.5
                    a|b,"[0:1]={3,4}",2024-05-31T14:30:00.123Z,18:30:05,1h 30m
                    ,[],,,PT1H
                    """.getBytes(UTF_8));
        }

        @Override
        public boolean accepts(byte[] input) {
            Schema schema = Schema.builder()
                    .column("tags", "list(string)?")
                    .column("ids", "set(int32)")
                    .column("at", "offset_datetime?")
                    .column("opens", "time?")
                    .column("lasts", "duration?")
                    .build();
            ColTable<Row> table;
            try {
                table = load(input, schema);
            } catch (ColqlException refused) {
                return false;
            }
            StringWriter export = new StringWriter();
            Csv.write(table.query(), export);
            assertEquals(
                    table.query().list(),
                    load(export.toString().getBytes(UTF_8), schema).query().list());
            return true;
        }

        private static ColTable<Row> load(byte[] file, Schema schema) {
            return Csv.from("fuzz.csv", () -> new ByteArrayInputStream(file))
                    .columns(schema)
                    .toTable();
        }
    };

    private static final long FIXED_ALLOWANCE = 1 << 20;
    private static final long ALLOWANCE_PER_BYTE = 500;

    /** Returns the content of one table, and of each column of another alone. */
    private static List<byte[]> contentsOf(ColTable<Row> whole, ColTable<Row> types) {
        List<ColTable<Row>> tables = new ArrayList<>(List.of(whole));
        for (String name : types.schema().names()) {
            ColTable<Row> single = tableOf(name, types.schema().type(name));
            single.insertMany(types.query().select(name));
            tables.add(single);
        }
        return tables.stream().map(Samples::bytesOf).map(Forgery::unseal).toList();
    }

    static ColTable<Row> tableOf(String column, ColumnType type) {
        return ColTable.builder(Schema.builder().column(column, type).build()).build();
    }

    private static boolean acceptsSnapshot(byte[] file) {
        List<ColTable<Row>> read = new ArrayList<>();
        Runnable reading = () -> {
            try {
                read.add(ColTable.read(new ByteArrayInputStream(file)));
            } catch (ColqlException refused) {
                assertEquals(ErrorCode.INVALID_SERIALIZED_DATA, refused.code(), refused.getMessage());
            }
        };
        long allowance = FIXED_ALLOWANCE + ALLOWANCE_PER_BYTE * file.length;
        long allocated = Samples.allocatedBy(reading);
        if (allocated >= allowance) {
            // The first input to take a path also pays for loading and instrumenting its classes.
            allocated = Samples.allocatedBy(reading);
        }
        assertTrue(allocated < allowance, allocated + " bytes allocated");
        if (!read.isEmpty()) {
            checkSound(read.get(0));
        }
        return !read.isEmpty();
    }

    /** Checks that inserts could have made this table, that filters find its values, and that it can be saved. */
    private static void checkSound(ColTable<Row> table) {
        Invariants.check(table);
        List<Row> rows = table.query().list();
        ColTable<Row> inserted = ColTable.builder(table.schema()).build();
        inserted.insertMany(rows);
        byte[] saved = Samples.bytesOf(table);
        assertArrayEquals(Forgery.withoutPosition(Samples.bytesOf(inserted)), Forgery.withoutPosition(saved));
        assertEquals(
                rows, ColTable.read(new ByteArrayInputStream(saved)).query().list());
        table.query()
                .first()
                .ifPresent(first -> first.forEach((column, value) -> {
                    Condition<Row> same =
                            value == null ? col(column).isNull() : col(column).eq(value);
                    assertEquals(inserted.where(same).count(), table.where(same).count(), column);
                }));
    }
}
