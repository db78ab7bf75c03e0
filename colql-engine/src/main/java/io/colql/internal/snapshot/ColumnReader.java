package io.colql.internal.snapshot;

import io.colql.ColqlException;
import io.colql.ColumnType;
import io.colql.internal.operand.Operand;
import io.colql.internal.storage.Elements;
import io.colql.internal.storage.Encoding;
import io.colql.internal.storage.Layout;
import io.colql.internal.storage.Masks;
import io.colql.internal.storage.Page;
import io.colql.internal.storage.Steps;
import io.colql.internal.type.BytesCodec;
import io.colql.internal.type.CellCodec;
import io.colql.internal.type.Codec;
import io.colql.internal.type.CollectionCodec;
import io.colql.internal.util.Limits;
import it.unimi.dsi.fastutil.bytes.ByteArrays;
import java.nio.BufferUnderflowException;
import java.time.ZoneOffset;
import java.util.Arrays;
import java.util.function.LongPredicate;

/** Reads one column, and passes a block on only when it is as sound as a page that storage made. */
final class ColumnReader {
    private static final int UUID_BYTES = 16;
    private static final int MOST_OFFSET_SECONDS = ZoneOffset.MAX.getTotalSeconds();

    private final ByteSource source;
    private final Packets.Input in;
    private final ColumnTarget target;
    private final ColumnType type;
    private final Codec codec;

    private byte[] scratch = ByteArrays.EMPTY_ARRAY;
    private int values;

    ColumnReader(ByteSource source, Packets.Input in, ColumnTarget target) {
        this.source = source;
        this.in = in;
        this.target = target;
        this.type = target.savedType();
        this.codec = Operand.codecOf(type, null, null);
    }

    void read(int rows) {
        for (int left = rows; left > 0; left -= Block.ROWS) {
            int count = Math.min(left, Block.ROWS);
            if (codec instanceof BytesCodec) {
                readValues(count);
            }
            target.add(readBlock(count, this::isValid), count);
        }
        for (int first = 0; codec.encoding() == Encoding.DETAILED && first < rows; first += Block.ROWS) {
            int count = Math.min(rows - first, Block.ROWS);
            target.addDetails(
                    readBlock(count, seconds -> seconds >= -MOST_OFFSET_SECONDS && seconds <= MOST_OFFSET_SECONDS),
                    first,
                    count);
        }
    }

    private void readValues(int rows) {
        for (int left = in.readCount(rows, "new values in a block"); left > 0; left--) {
            int length = in.readCount(Limits.CELL_BYTES, "bytes in a value");
            scratch = in.readBytes(scratch, length);
            if (type.kind() == ColumnType.Kind.UUID) {
                check(length == UUID_BYTES, "a UUID is not 16 bytes long");
            } else if (codec instanceof CollectionCodec collection) {
                check(isCollection(collection, length), "a collection is malformed");
            } else {
                check(Utf8.isValid(scratch, length), "a text is not UTF-8");
            }
            check(target.addValue(values++, (BytesCodec) codec, scratch, length), "a value is listed twice");
        }
    }

    /** Returns whether the bytes just read are the very ones that their collection is written as. */
    private boolean isCollection(CollectionCodec collection, int length) {
        byte[] bytes = Arrays.copyOf(scratch, length);
        try {
            for (int at = 0; at < length; at = Elements.end(bytes, at)) {
                if (Elements.end(bytes, at) < Elements.start(bytes, at) || Elements.end(bytes, at) > length) {
                    return false;
                }
            }
            return Arrays.equals(bytes, collection.toBytes(collection.fromBytes(bytes, 0, length)));
        } catch (ColqlException | IndexOutOfBoundsException | BufferUnderflowException malformed) {
            return false;
        }
    }

    private Page readBlock(int rows, LongPredicate isValid) {
        int groups = Layout.unitsFor(rows, Long.SIZE);
        int flags = in.readByte();
        check((flags & ~(Block.HAS_NULLS | Block.HAS_STEP)) == 0, "a block has an unknown flag");
        long[] nulls = (flags & Block.HAS_NULLS) == 0 ? null : readNulls(rows, groups);
        if (nulls != null && Masks.count(nulls) == rows) {
            check(flags == Block.HAS_NULLS, "a block of nulls has a step");
            return new Page(new long[groups], 1, 0, Long.MAX_VALUE, Long.MIN_VALUE, nulls);
        }
        long min = in.readLong();
        long max = in.readLong();
        // A type's cells form one range, so bounds that are valid and true vouch for every cell.
        check(min <= max && isValid.test(min) && isValid.test(max), "a block's bounds are not those of any values");
        long step = (flags & Block.HAS_STEP) == 0 ? 1 : readStep(rows, max - min);
        int width = Block.widthFor(min, max, step);
        long[] words = new long[groups * width];
        in.readLongs(words, words.length);
        Page block = new Page(words, width, Block.baseFor(min, width, step), step, min, max, nulls);
        // Lanes are quick to test, but one that is outside may belong to a null row, or lie past the last row.
        check(
                !hasLaneOutsideBounds(block) || !hasCellOutsideBounds(block, rows),
                "a cell lies outside its block's bounds");
        return block;
    }

    private long readStep(int rows, long span) {
        long step = in.readLong();
        check(
                rows == Block.ROWS
                        && span >= Steps.LEAST_SPAN
                        && step > 1
                        && span % step == 0
                        && span / step <= Page.laneMask(Integer.SIZE),
                "a block's step does not suit its bounds");
        return step;
    }

    private static boolean hasCellOutsideBounds(Page block, int rows) {
        long low = block.laneAtLeast(block.min());
        long lanes = block.laneAtMost(block.max()) - low;
        for (int offset = 0; offset < rows; offset++) {
            long lane = Page.lane(block.words(), block.width(), offset);
            if (Long.compareUnsigned(lane - low, lanes) > 0 && !block.isNull(offset)) {
                return true;
            }
        }
        return false;
    }

    private static boolean hasLaneOutsideBounds(Page block) {
        long low = block.laneAtLeast(block.min());
        long high = block.laneAtMost(block.max());
        // A lane is below a bound exactly when its complement is above the bound's.
        return hasLaneAbove(block, 0, high) || (low != 0 && hasLaneAbove(block, -1, ~low));
    }

    /** With a lane's top bit masked off, adding {@code pass} carries into it when the rest is above the bound's rest. */
    private static boolean hasLaneAbove(Page block, long flip, long bound) {
        long ones = Long.divideUnsigned(-1, Page.laneMask(block.width()));
        long top = 1L << (block.width() - 1);
        long tops = ones * top;
        long pass = tops - (bound & (top - 1)) * ones - ones;
        long boundInLowerHalf = (bound & top) == 0 ? -1 : 0;
        long above = 0;
        for (long word : block.words()) {
            long lanes = word ^ flip;
            long passed = (lanes & ~tops) + pass;
            above |= (lanes & passed) | ((lanes | passed) & boundInLowerHalf);
        }
        return (above & tops) != 0;
    }

    private long[] readNulls(int rows, int groups) {
        check(type.isNullable(), "a block has nulls, but the column is not nullable");
        long[] nulls = new long[Block.GROUPS];
        in.readLongs(nulls, groups);
        nulls[groups - 1] &= -1L >>> -rows;
        return nulls;
    }

    private boolean isValid(long cell) {
        return codec instanceof CellCodec cells ? cells.isValid(cell) : cell >= 0 && cell < values;
    }

    private void check(boolean sound, String otherwise) {
        if (!sound) {
            throw source.damaged(target.name(), otherwise);
        }
    }
}
