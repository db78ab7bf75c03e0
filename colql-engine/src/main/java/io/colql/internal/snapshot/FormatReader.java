package io.colql.internal.snapshot;

import io.colql.ColumnType;
import io.colql.Schema;
import io.colql.internal.row.Shape;
import io.colql.internal.storage.StoreEditor;
import io.colql.internal.util.Limits;
import java.util.ArrayList;
import java.util.List;
import java.util.UUID;
import org.jspecify.annotations.Nullable;

/**
 * Reads formats 1 and 2, which every later release must go on reading. This is the content inside the {@link Packets}; numbers
 * are little-endian.
 *
 * <pre>
 * content = rows:u32  columns:u32  (name:text  type:text)[columns]  [position:text]  column[columns]
 * text    = length:u32  u16[length]            UTF-16, which carries any Java string; a type is a ColumnType's name
 * column  = ([values]  block)*                 one block for each 4,096 rows, and one for the rest
 * values  = count:u32  (length:u32  byte[length])[count]                        in string and uuid columns only
 * block   = flags:u8  [nulls:u64[groups]]  [min:i64  max:i64  [step:i64]  u64[groups * width]]
 * </pre>
 *
 * <p>A <b>group</b> is 64 rows. {@code nulls} is there if the flags have bit 0, with a bit for each null row, lowest
 * first. The rest is there unless every row is null. {@code width} is the least of 1, 2, 4, ... 64 bits that holds
 * {@code max - min}. Row {@code r} of a group is in the group's word {@code r % width}, in the {@code width} bits from
 * bit {@code r / width * width}. Its <b>cell</b> is those bits, unsigned, plus the lesser of {@code min} and {@code 2^63
 * - 2^width}. Bits of null rows, and past the last row, mean nothing.
 *
 * <p>{@code step} is there if the flags have bit 1. The block then has 4,096 rows, {@code max - min} is from 2^16 to
 * 2^63 - 1, and the step is above 1 and goes into that evenly, fewer than 2^32 times. {@code width} holds the quotient
 * instead, and a cell is its bits times the step, plus {@code min}.
 *
 * <table>
 *   <caption>What a cell stands for</caption>
 *   <tr><td>whole numbers<td>the number
 *   <tr><td>decimal<td>the number times ten to the scale
 *   <tr><td>float32, float64<td>the IEEE 754 bits as a signed number; if negative, with all but the sign bit flipped
 *   <tr><td>boolean<td>0 or 1
 *   <tr><td>dictionary<td>the value's position in the type
 *   <tr><td>date<td>days since 1970
 *   <tr><td>datetime, timestamp<td>nanoseconds since 1970, or microseconds with {@code (6)}
 *   <tr><td>string, uuid<td>the position among the column's {@code values} so far, which all differ: UTF-8, or a UUID's
 *       16 bytes in the order of its text
 * </table>
 *
 * <p>Format 2 has more types, and {@code position}: how far a feed had come with these rows, as a {@link Progress}.
 *
 * <table>
 *   <caption>The types of format 2</caption>
 *   <tr><td>time, duration<td>nanoseconds, since midnight for a time
 *   <tr><td>offset_datetime<td>as a timestamp. The column is followed by another of its offsets, in seconds
 *   <tr><td>set, list<td>as a string. A value is each element's length (one byte below 128, or else four, big-endian, with
 *       the top bit set) and bytes: a UUID's, a text's or a dictionary value's UTF-8, or a whole number's eight, big-endian,
 *       with the top bit flipped. A set's elements ascend by their bytes
 * </table>
 */
final class FormatReader implements SnapshotReader {
    private static final int MAX_TEXT_LENGTH = 1 << 29;

    private final ByteSource source;
    private final Packets.Input in;
    private final int rows;
    private final Schema schema;
    private final String position;

    /** Starts after the magic. */
    FormatReader(ByteSource source) {
        this.source = source;
        this.in = new Packets.Input(source);
        this.rows = in.readCount(Limits.ROWS, "rows");
        Schema.Builder columns = Schema.builder();
        for (int left = in.readCount(Limits.COLUMNS, "columns"); left > 0; left--) {
            String name = readText();
            String type = readText();
            source.declared(() -> columns.column(name, ColumnType.parse(type)));
        }
        this.schema = source.declared(columns::build);
        if (formatFor(schema) > in.format) {
            throw source.damaged("it has a type that its format lacks");
        }
        this.position = in.format >= 2 ? readText() : "";
    }

    /** Returns the oldest format that has all of a schema's types. */
    private static int formatFor(Schema schema) {
        return schema.columns().values().stream()
                .mapToInt(type -> switch (type.kind()) {
                    case INT8,
                            INT16,
                            INT32,
                            INT64,
                            UINT8,
                            UINT16,
                            UINT32,
                            FLOAT32,
                            FLOAT64,
                            DECIMAL,
                            BOOLEAN,
                            DICTIONARY,
                            STRING,
                            DATE,
                            DATETIME,
                            TIMESTAMP,
                            UUID -> 1;
                    case OFFSET_DATETIME, TIME, DURATION, SET, LIST -> 2;
                })
                .max()
                .orElseThrow();
    }

    private String readText() {
        StringBuilder text = new StringBuilder();
        for (int left = in.readCount(MAX_TEXT_LENGTH, "characters in a name"); left > 0; left--) {
            text.append(in.readChar());
        }
        return text.toString();
    }

    @Override
    public Schema schema() {
        return schema;
    }

    @Override
    public @Nullable String position() {
        return position.isEmpty() ? null : position;
    }

    @Override
    public int rows() {
        return rows;
    }

    @Override
    public void readColumns(Shape<?> shape, StoreEditor editor) {
        // Every type is matched before any cell is read, so that a mismatch is reported at once.
        List<ColumnTarget> targets = new ArrayList<>();
        schema.columns().forEach((name, type) -> targets.add(new ColumnTarget(shape, editor, name, type)));
        for (ColumnTarget target : targets) {
            new ColumnReader(source, in, target).read(rows);
        }
        in.finish();
    }
}
