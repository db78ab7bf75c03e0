package io.colql.internal.snapshot;

import static io.colql.internal.snapshot.Forgery.column;
import static io.colql.internal.snapshot.Forgery.formatTwoColumn;
import static io.colql.internal.snapshot.Samples.bytesOf;
import static io.colql.internal.snapshot.Samples.invalid;
import static io.colql.internal.snapshot.Samples.refusal;
import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.junit.jupiter.params.provider.Arguments.arguments;

import io.colql.ColTable;
import io.colql.ColqlException;
import io.colql.ErrorCode;
import io.colql.Row;
import io.colql.Schema;
import io.colql.internal.util.Limits;
import java.io.BufferedOutputStream;
import java.io.ByteArrayInputStream;
import java.io.IOException;
import java.io.InputStream;
import java.io.OutputStream;
import java.io.PrintStream;
import java.io.SequenceInputStream;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.Arguments;
import org.junit.jupiter.params.provider.MethodSource;
import org.junit.jupiter.params.provider.ValueSource;

class DamageTest {
    private static final byte[] SMALL = small();
    private static final String BOUNDS = "bounds are not those of any values";
    private static final String STEP = "step does not suit its bounds";

    private static byte[] small() {
        Schema schema =
                Schema.builder().column("id", "int8").column("note", "string?").build();
        ColTable<Row> table = ColTable.builder(schema).build();
        table.insertMany(List.of(Row.of(Map.of("id", 1, "note", "one")), Row.of(Map.of("id", 2))));
        return bytesOf(table);
    }

    @Test
    void everyFlippedBitIsReportedAsDamage() {
        for (int bit = 0; bit < SMALL.length * Byte.SIZE; bit++) {
            byte[] file = SMALL.clone();
            file[bit / Byte.SIZE] ^= (byte) (1 << bit % Byte.SIZE);

            assertThat(invalid(file).detail())
                    .startsWith(bit < Long.SIZE ? "this is not a snapshot" : "the snapshot is damaged");
        }
    }

    @Test
    void everyShorterFileIsReportedAsTruncated() {
        byte[] file = Forgery.seal(Forgery.unseal(SMALL), 2, 40);
        for (int length = 0; length < file.length; length++) {
            assertThat(invalid(Arrays.copyOf(file, length)).detail())
                    .isEqualTo("the snapshot is truncated: it ends after " + length + " bytes");
        }
    }

    @Test
    void aLaterFormatIsReportedAsNewer() {
        assertThat(invalid(Forgery.seal(new byte[0], 3, 1)).detail())
                .isEqualTo("the snapshot is from a newer release: expected format 2 or older, got 3");
        assertThat(invalid(Forgery.seal(new byte[0], 0xFFFF_FFFFL, 1))).hasMessageEndingWith("got 4294967295");
        assertThat(invalid(Forgery.seal(new byte[0], 0, 1))).hasMessageContaining("damaged");
    }

    @Test
    void aLostPacketIsNoticed() {
        byte[] file = Forgery.seal(Forgery.unseal(SMALL), 2, 8);
        System.arraycopy(file, 48, file, 32, file.length - 48);

        assertThat(invalid(file)).hasMessageContaining("a checksum does not match, before byte 48");
    }

    static Stream<Arguments> forgeries() {
        long infinity = Double.doubleToLongBits(Double.POSITIVE_INFINITY);
        long nan = Float.floatToIntBits(Float.NaN);
        return Stream.of(
                arguments("at most 1000000000 rows", column(0xFFFF_FFFFL, "int8")),
                arguments("at most 10000 columns", new Forgery().u32(0).u32(10_001)),
                arguments("at least one column", new Forgery().u32(0).u32(0)),
                arguments("a type name", column(0, "int128")),
                arguments("twice", column(0, "dictionary(a,a)")),
                arguments(
                        "declared twice",
                        new Forgery()
                                .u32(0)
                                .u32(2)
                                .text("c")
                                .text("date")
                                .text("c")
                                .text("date")),
                arguments("goes on after the last column", column(0, "int8").u8(0)),
                arguments("unknown flag", column(1, "int8?").u8(4)),
                arguments("nulls has a step", column(1, "int8?").u8(3).longs(1)),
                arguments(STEP, column(1, "int32").u8(2).longs(0, 70_000, 70_000, 0)),
                arguments(STEP, column(4096, "int32").u8(2).longs(0, 60_000, 60_000)),
                arguments(STEP, column(4096, "int32").u8(2).longs(0, 70_000, 0)),
                arguments(STEP, column(4096, "int32").u8(2).longs(0, 70_000, -70_000)),
                arguments(STEP, column(4096, "int32").u8(2).longs(0, 70_000, 3)),
                arguments(STEP, column(4096, "int64").u8(2).longs(0, 1L << 33, 2)),
                arguments(STEP, column(4096, "int64").u8(2).longs(Long.MIN_VALUE, 0, 1L << 62)),
                arguments(
                        "outside",
                        column(4096, "int64")
                                .u8(2)
                                .longs(0, 6L << 60, 3L << 60, 3)
                                .longs(new long[127])),
                arguments("not nullable", column(1, "int8").u8(1).longs(1)),
                arguments(BOUNDS, column(1, "int8").u8(0).longs(5, 4, 0)),
                arguments(BOUNDS, column(1, "int8").u8(0).longs(127, 128, 0)),
                arguments(BOUNDS, column(1, "uint8").u8(0).longs(-1, 0, 0)),
                arguments(BOUNDS, column(1, "boolean").u8(0).longs(1, 2, 0)),
                arguments(BOUNDS, column(1, "dictionary(a,b)").u8(0).longs(2, 2, 0)),
                arguments(BOUNDS, column(1, "float64").u8(0).longs(infinity, infinity, 0)),
                arguments(BOUNDS, column(1, "float32").u8(0).longs(nan, nan, 0)),
                arguments(BOUNDS, column(1, "timestamp").u8(0).longs(Long.MAX_VALUE, Long.MAX_VALUE, 0)),
                arguments(BOUNDS, column(1, "string").values("61").u8(0).longs(1, 1, 0)),
                arguments(BOUNDS, column(1, "string").values().u8(0).longs(0, 0, 0)),
                arguments("outside", column(2, "dictionary(a,b,c)").u8(0).longs(0, 2, 0, 3)),
                arguments("outside", column(1, "string").values("61").u8(0).longs(0, 0, 1)),
                arguments("outside", column(1, "int64").u8(0).longs(Long.MAX_VALUE, Long.MAX_VALUE, 0)),
                arguments("not UTF-8", column(1, "string").values("61ff")),
                arguments("not UTF-8", column(1, "string").values("c0af")),
                arguments("not UTF-8", column(1, "string").values("eda080")),
                arguments("not UTF-8", column(1, "string").values("e282")),
                arguments("not 16 bytes", column(1, "uuid").values("00".repeat(15))),
                arguments("listed twice", column(2, "string").values("61", "61")),
                arguments("new values in a block", column(1, "string").values("61", "62")),
                arguments("bytes in a value", column(1, "string").u32(1).u32(Limits.CELL_BYTES + 1)));
    }

    static Stream<Arguments> formatTwoForgeries() {
        long day = 86_400_000_000_000L;
        return Stream.of(
                arguments("a type that its format lacks", column(0, "time")),
                arguments("never null", formatTwoColumn(0, "set(string?)")),
                arguments("a type name", formatTwoColumn(0, "list(list(int8))")),
                arguments(BOUNDS, formatTwoColumn(1, "time").u8(0).longs(-1, -1, 0)),
                arguments(BOUNDS, formatTwoColumn(1, "time").u8(0).longs(day, day, 0)),
                arguments(BOUNDS, formatTwoColumn(1, "duration").u8(0).longs(Long.MIN_VALUE, Long.MIN_VALUE, 0)),
                arguments(BOUNDS, offsets().u8(0).longs(64_801, 64_801, 0)),
                arguments("outside", offsets().u8(0).longs(64_800, 64_800, 1)),
                arguments("listed twice", formatTwoColumn(2, "list(string)").values("0161", "0161")),
                malformed("list(string)", "0261"),
                malformed("list(string)", "80"),
                malformed("list(string)", "ffffffff61"),
                malformed("list(string)", "8000000161"),
                malformed("list(string)", "01ff"),
                malformed("set(string)", "01620161"),
                malformed("set(string)", "01610161"),
                malformed("set(dictionary(a))", "0162"),
                malformed("list(uuid)", "0f" + "00".repeat(15)),
                malformed("list(uuid)", "11" + "00".repeat(17)),
                malformed("list(int64)", "0180"),
                malformed("list(int8)", "088000000000000080"));
    }

    /** Returns a time whose offset is to follow. */
    private static Forgery offsets() {
        return formatTwoColumn(1, "offset_datetime").u8(0).longs(0, 0, 0);
    }

    private static Arguments malformed(String type, String value) {
        return arguments("a collection is malformed", formatTwoColumn(1, type).values(value));
    }

    @ParameterizedTest(name = "{index}: {0}")
    @MethodSource({"forgeries", "formatTwoForgeries"})
    void aRightChecksumVouchesForNothing(String cause, Forgery forgery) {
        assertThat(invalid(forgery.sealed()).detail())
                .startsWith("the snapshot is damaged")
                .contains(cause);
    }

    @ParameterizedTest
    @ValueSource(ints = {1, 2, 4, 8, 16, 32, 64})
    void oneCellOutsideTheBoundsIsFoundInLanesOfAnyWidth(int width) {
        long laneMask = -1L >>> -width;
        long range = width == 1 ? 0 : (1L << (width / 2)) + (width == 2 ? 0 : 5);
        // Near the largest long, lanes start below the minimum.
        for (long max : new long[] {range, Long.MAX_VALUE - 1, Long.MAX_VALUE}) {
            long min = max - range;
            long base = width == 64 ? Long.MIN_VALUE : Math.min(min, Long.MAX_VALUE - laneMask);
            for (long lane : new long[] {0, min - base - 1, min - base, max - base, max - base + 1, laneMask}) {
                long cell = base + (lane & laneMask);
                long[] words = new long[width];
                for (int row = 0; row < 64; row++) {
                    words[row % width] |= ((row == 37 ? cell : min) - base) << (row / width * width);
                }
                byte[] file =
                        column(64, "int64").u8(0).longs(min, max).longs(words).sealed();

                if (cell < min || cell > max) {
                    assertThat(invalid(file)).hasMessageContaining("outside its block's bounds");
                } else {
                    assertThat(Samples.read(file).query().list().get(37)).containsEntry("c", cell);
                }
            }
        }
    }

    @Test
    void bitsPastTheLastRowDoNotReachRowsAddedLater() {
        ColTable<Row> table =
                Samples.read(column(1, "int8?").u8(1).longs(-2, 5, 5, -2).sealed());

        table.insert(Row.of(Map.of("c", 5)));

        assertThat(table.query().list())
                .containsOnly(Row.of(Map.of("c", (byte) 5)))
                .hasSize(2);
    }

    @Test
    void aForgedLengthAllocatesLittle() {
        Schema wider =
                Schema.builder().column("c", "int8").column("added", "date?").build();
        ColTable<Row> table = ColTable.builder(wider).build();
        List<Forgery> forgeries = List.of(
                column(Limits.ROWS, "int8"),
                new Forgery().u32(0).u32(Limits.COLUMNS),
                new Forgery().u32(0).u32(1).u32(1 << 29),
                column(1, "string").u32(1).u32(Limits.CELL_BYTES).u8(0));

        for (Forgery forgery : forgeries) {
            byte[] file = forgery.sealed();
            assertThat(Samples.allocatedBy(() -> {
                        assertThat(invalid(file)).hasMessageContaining("truncated");
                        assertThatThrownBy(() -> Samples.restored(table, file)).isInstanceOf(ColqlException.class);
                    }))
                    .isLessThan(1 << 20);
        }
    }

    @Test
    void aFailedRestoreLeavesTheTableAsItWas() {
        ColTable<Row> table = Samples.random(10, 1);
        table.createUniqueIndex("id");
        List<Row> before = table.query().list();
        byte[] sound = bytesOf(Samples.random(5000, 2));
        byte[] damaged = sound.clone();
        damaged[damaged.length - 5]++;
        byte[] truncated = Arrays.copyOf(sound, sound.length - 1);
        IOException unplugged = new IOException("unplugged");
        InputStream failing = new SequenceInputStream(new ByteArrayInputStream(truncated), new InputStream() {
            @Override
            public int read() throws IOException {
                throw unplugged;
            }

            @Override
            public int read(byte[] into, int from, int length) throws IOException {
                throw unplugged;
            }
        });

        for (byte[] file : List.of(damaged, truncated, "id,note\n1,one\n".getBytes(UTF_8))) {
            assertThat(refusal(ErrorCode.INVALID_SERIALIZED_DATA, () -> Samples.restored(table, file))
                            .table())
                    .isEqualTo(table.name());
        }
        assertThat(refusal(ErrorCode.IO_ERROR, () -> table.restore(failing)))
                .cause()
                .isSameAs(unplugged);

        assertThat(table.query().list()).isEqualTo(before);
        assertThat(Samples.restored(table, sound).findBy("id", 4999)).isPresent();
    }

    @Test
    void aFullDiskIsAnIoErrorWheneverItFills() {
        ColTable<Row> table = Samples.random(5000, 1);
        int size = bytesOf(table).length;

        for (int room : new int[] {0, 20, size - 1}) {
            assertThat(refusal(ErrorCode.IO_ERROR, () -> table.writeTo(new Disk(room))))
                    .hasMessageContaining("No space left on device")
                    .hasCauseInstanceOf(IOException.class);
        }
        refusal(ErrorCode.IO_ERROR, () -> table.writeTo(new BufferedOutputStream(new Disk(0), size + 1)));
        refusal(ErrorCode.IO_ERROR, () -> table.writeTo(new PrintStream(new Disk(0), false, UTF_8)));
    }

    private static final class Disk extends OutputStream {
        private int room;

        Disk(int room) {
            this.room = room;
        }

        @Override
        public void write(int value) throws IOException {
            if (room-- <= 0) {
                throw new IOException("No space left on device");
            }
        }
    }
}
