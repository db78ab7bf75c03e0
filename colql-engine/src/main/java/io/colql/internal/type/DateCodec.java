package io.colql.internal.type;

import java.time.LocalDate;
import org.jspecify.annotations.Nullable;

/** Dates, as days since 1970. */
final class DateCodec extends CellCodec {
    DateCodec(ValueType type, @Nullable String table, @Nullable String column) {
        super(type, table, column);
    }

    @Override
    public long encode(Object value) {
        if (value instanceof LocalDate date) {
            return date.toEpochDay();
        }
        throw mismatch(value);
    }

    @Override
    public Object decode(long cell) {
        return LocalDate.ofEpochDay(cell);
    }

    @Override
    public boolean isValid(long cell) {
        return cell >= LocalDate.MIN.toEpochDay() && cell <= LocalDate.MAX.toEpochDay();
    }

    @Override
    Object parseKind(String text) {
        return LocalDate.parse(text.strip());
    }

    @Override
    String expectedKind() {
        return "a LocalDate such as 2024-05-31";
    }
}
