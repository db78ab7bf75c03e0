package io.colql.internal.snapshot;

import io.colql.ColumnType;
import io.colql.internal.filter.RangeKernel;
import io.colql.internal.storage.Layout;
import io.colql.internal.storage.Masks;
import io.colql.internal.storage.Page;
import io.colql.internal.type.CellCodec;
import io.colql.internal.type.Codec;
import io.colql.internal.util.Limits;
import it.unimi.dsi.fastutil.bytes.ByteArrays;
import org.jspecify.annotations.Nullable;

/** Reads one column of format 1, and passes a block on only when it is as sound as a page that storage made. */
final class ColumnReader {
    private static final int UUID_BYTES = 16;

    private final ByteSource source;
    private final Frames.Input in;
    private final ColumnTarget target;
    private final ColumnType type;
    /** Null if cells are positions among the column's values. */
    private final @Nullable CellCodec cells;

    private final long[] valued = new long[Block.GROUPS];
    private byte[] scratch = ByteArrays.EMPTY_ARRAY;
    private int values;

    ColumnReader(ByteSource source, Frames.Input in, ColumnTarget target) {
        this.source = source;
        this.in = in;
        this.target = target;
        this.type = target.savedType();
        this.cells = Codec.of(type, null, null) instanceof CellCodec codec ? codec : null;
    }

    void read(int rows) {
        for (int left = rows; left > 0; left -= Block.ROWS) {
            int count = Math.min(left, Block.ROWS);
            if (cells == null) {
                readValues(count);
            }
            target.add(readBlock(count), count);
        }
    }

    private void readValues(int rows) {
        for (int left = in.readCount(rows, "new values in a block"); left > 0; left--) {
            int length = in.readCount(Limits.CELL_BYTES, "bytes in a value");
            scratch = in.readBytes(scratch, length);
            if (type.kind() == ColumnType.Kind.UUID) {
                check(length == UUID_BYTES, "a UUID is not 16 bytes long");
            } else {
                check(Utf8.isValid(scratch, length), "a text is not UTF-8");
            }
            check(target.dictionary().intern(scratch, 0, length) == values++, "a value is listed twice");
        }
    }

    private Page readBlock(int rows) {
        int groups = Layout.unitsFor(rows, Long.SIZE);
        long[] nulls = readNulls(groups);
        Masks.setFirst(valued, rows);
        if (nulls != null) {
            Masks.and(nulls, valued);
            Masks.andNot(valued, nulls);
        }
        int valuedRows = Masks.count(valued);
        if (valuedRows == 0) {
            return new Page(new long[groups], 1, 0, Long.MAX_VALUE, Long.MIN_VALUE, nulls);
        }
        long min = in.readLong();
        long max = in.readLong();
        // A type's cells form one range, so bounds that are valid and true vouch for every cell.
        check(min <= max && isValid(min) && isValid(max), "a block's bounds are not those of any values");
        int width = Block.widthFor(min, max);
        long[] words = new long[groups * width];
        in.readLongs(words, words.length);
        Page block = new Page(words, width, Block.baseFor(min, width), min, max, nulls);
        RangeKernel.keepInside(block, min, max, valued);
        check(Masks.count(valued) == valuedRows, "a cell lies outside its block's bounds");
        return block;
    }

    private long @Nullable [] readNulls(int groups) {
        byte hasNulls = in.readByte();
        if (hasNulls == 0) {
            return null;
        }
        check(hasNulls == 1, "a block has an unknown flag");
        check(type.isNullable(), "a block has nulls, but the column is not nullable");
        long[] nulls = new long[Block.GROUPS];
        in.readLongs(nulls, groups);
        return nulls;
    }

    private boolean isValid(long cell) {
        return cells == null ? cell >= 0 && cell < values : cells.isValid(cell);
    }

    private void check(boolean sound, String otherwise) {
        if (!sound) {
            throw source.damaged(target.name(), otherwise);
        }
    }
}
