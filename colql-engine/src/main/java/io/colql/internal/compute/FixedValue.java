package io.colql.internal.compute;

import io.colql.ColumnType;
import io.colql.ErrorCode;
import io.colql.internal.operand.Evaluator;
import io.colql.internal.operand.Operand;
import io.colql.internal.storage.CellSource;
import io.colql.internal.storage.CellVector;
import io.colql.internal.storage.Extent;
import io.colql.internal.storage.Frame;
import io.colql.internal.storage.GrowingPool;
import io.colql.internal.storage.ValuePool;
import io.colql.internal.type.BytesCodec;
import io.colql.internal.type.CellCodec;
import io.colql.internal.util.Messages;
import java.math.BigDecimal;
import java.time.OffsetDateTime;
import java.util.Arrays;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** One value for every row. */
public final class FixedValue extends Formula {
    private static final List<ColumnType> PLAIN_TYPES = List.of(
            ColumnType.INT64,
            ColumnType.FLOAT64,
            ColumnType.BOOLEAN,
            ColumnType.STRING,
            ColumnType.UUID,
            ColumnType.DATE,
            ColumnType.TIME,
            ColumnType.DURATION,
            ColumnType.TIMESTAMP,
            ColumnType.DATETIME,
            ColumnType.OFFSET_DATETIME);

    private final Object value;

    /** Refuses a value that the type cannot hold. */
    FixedValue(@Nullable String table, String name, ColumnType type, Object value) {
        super(table, name, type, List.of(), List.of(type, value));
        this.value = codec().convert(value);
    }

    /** Returns a value in the type that suits its class. */
    public static FixedValue of(@Nullable String table, String name, Object given) {
        Object value = given instanceof Number number ? Numbers.widen(number) : given;
        return new FixedValue(table, name, typeOf(table, value), value);
    }

    private static ColumnType typeOf(@Nullable String table, Object value) {
        if (value instanceof BigDecimal decimal) {
            return ColumnType.decimal(Math.max(0, Math.min(decimal.scale(), Numbers.MOST_DIGITS)));
        }
        if (value instanceof Enum<?> constant) {
            return ColumnType.dictionary(constant.getDeclaringClass());
        }
        for (ColumnType type : PLAIN_TYPES) {
            if (type.javaType().isInstance(value)) {
                // Only microseconds reach beyond the years 1678 to 2261.
                boolean far = type.scale() > 0
                        && ((CellCodec) Operand.codecOf(type, table, null))
                                        .locate(value)
                                        .beyond()
                                != 0;
                return far ? ColumnType.parse(type + "(6)") : type;
            }
        }
        throw Messages.refusal(ErrorCode.TYPE_MISMATCH, table, null, "a value that a column can hold", value);
    }

    /** Returns its cell, unless it is interned. */
    long cell() {
        return ((CellCodec) codec()).encode(value);
    }

    /** Returns this exact number with more digits after the point, if it fits with them, and otherwise as it is. */
    FixedValue withScale(int scale) {
        BigDecimal scaled = BigDecimal.valueOf(cell(), type().scale()).setScale(scale);
        return scale > type().scale() && scaled.precision() <= Numbers.MOST_DIGITS ? of(null, name(), scaled) : this;
    }

    @Override
    public CellSource open(Evaluator evaluator) {
        ValuePool pool = codec() instanceof BytesCodec bytes ? GrowingPool.of(List.of(bytes.toBytes(value))) : null;
        return cells(pool, pool == null ? cell() : 0);
    }

    /** Opens an interned value as a code in a pool that others share. */
    CellSource openIn(GrowingPool pool) {
        return cells(pool.view(), pool.intern(((BytesCodec) codec()).toBytes(value)));
    }

    private CellSource cells(@Nullable ValuePool pool, long cell) {
        return new ComputedCells(codec(), pool) {
            @Override
            protected void read(Frame frame, CellVector out) {
                Arrays.fill(out.cells(), 0, frame.size(), cell);
            }

            @Override
            public Extent extent(int page) {
                return Extent.NONE.between(cell, cell);
            }

            @Override
            public boolean isNull(int row) {
                return false;
            }

            @Override
            public long cell(int row) {
                return cell;
            }

            @Override
            public long detail(int row) {
                return value instanceof OffsetDateTime time ? time.getOffset().getTotalSeconds() : 0;
            }
        };
    }
}
