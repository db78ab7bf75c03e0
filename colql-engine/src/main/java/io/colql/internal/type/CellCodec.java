package io.colql.internal.type;

import io.colql.internal.storage.CellSet;
import io.colql.internal.storage.CellSource;
import io.colql.internal.storage.ColumnEditor;
import io.colql.internal.storage.Encoding;
import org.jspecify.annotations.Nullable;

/** A codec whose cells are the values themselves, in the values' order. */
public abstract sealed class CellCodec extends Codec
        permits ExactNumberCodec,
                FloatCodec,
                BooleanCodec,
                ClosedSetCodec,
                DateCodec,
                TimeCodec,
                TimeOfDayCodec,
                DurationCodec {
    CellCodec(ValueType type, @Nullable String table, @Nullable String column) {
        super(type, table, column);
    }

    public abstract long encode(Object value);

    @Override
    public final long encode(ColumnEditor editor, Object value) {
        return encode(value);
    }

    /** Does what {@link #encode(Object)} does, without boxing where the column is numeric. */
    public long encodeLong(long value) {
        return encode(value);
    }

    /** Does what {@link #encode(Object)} does, without boxing where the column is floating. */
    public long encodeDouble(double value) {
        return encode(value);
    }

    public abstract Object decode(long cell);

    @Override
    public final Object decode(CellSource data, long cell) {
        return decode(cell);
    }

    /** Returns whether some value has this cell. Such cells form one range, so a page's bounds vouch for the page. */
    public abstract boolean isValid(long cell);

    /** Returns the largest value that the column holds, or the smallest. */
    public final Object extreme(boolean largest) {
        long cell = 0;
        for (long step = 1L << 62; step > 0; step >>= 1) {
            long further = largest ? cell + step : cell - step;
            cell = isValid(further) ? further : cell;
        }
        return decode(cell);
    }

    /** Places a literal among the cells. It must be of the right kind, but the column need not be able to hold it. */
    public Position locate(Object literal) {
        return Position.at(encode(literal));
    }

    @Override
    public Encoding encoding() {
        return Encoding.EXACT;
    }

    @Override
    public Object convert(Object value) {
        return decode(encode(value));
    }

    @Override
    public final CellSet equalTo(CellSource data, Object literal) {
        return locate(literal).equal();
    }
}
