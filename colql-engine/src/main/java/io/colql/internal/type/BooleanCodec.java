package io.colql.internal.type;

import java.util.Locale;
import org.jspecify.annotations.Nullable;

/** Booleans, as 0 and 1. */
final class BooleanCodec extends CellCodec {
    BooleanCodec(ValueType type, @Nullable String table, @Nullable String column) {
        super(type, table, column);
    }

    @Override
    public long encode(Object value) {
        if (value instanceof Boolean flag) {
            return flag ? 1 : 0;
        }
        throw mismatch(value);
    }

    @Override
    public Object decode(long cell) {
        return cell != 0;
    }

    @Override
    public boolean isValid(long cell) {
        return cell == 0 || cell == 1;
    }

    @Override
    Object parseKind(String text) {
        return switch (text.strip().toLowerCase(Locale.ROOT)) {
            case "true" -> true;
            case "false" -> false;
            default -> throw mismatch(text);
        };
    }

    @Override
    String expectedKind() {
        return "true or false";
    }
}
