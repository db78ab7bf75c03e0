package io.colql.internal.type;

import java.time.LocalTime;
import org.jspecify.annotations.Nullable;

/** Times of day, as nanoseconds since midnight. */
final class TimeOfDayCodec extends CellCodec {
    TimeOfDayCodec(ValueType type, @Nullable String table, @Nullable String column) {
        super(type, table, column);
    }

    @Override
    public long encode(Object value) {
        if (value instanceof LocalTime time) {
            return time.toNanoOfDay();
        }
        throw mismatch(value);
    }

    @Override
    public Object decode(long cell) {
        return LocalTime.ofNanoOfDay(cell);
    }

    @Override
    public boolean isValid(long cell) {
        return cell >= 0 && cell <= LocalTime.MAX.toNanoOfDay();
    }

    @Override
    Object parseKind(String text) {
        return LocalTime.parse(text.strip());
    }

    @Override
    String expectedKind() {
        return "a LocalTime such as 14:30:00";
    }
}
