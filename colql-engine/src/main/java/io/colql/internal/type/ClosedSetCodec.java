package io.colql.internal.type;

import io.colql.ErrorCode;
import io.colql.internal.util.Messages;
import java.util.HashMap;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** An enum, or a fixed list of strings. A cell is the value's position in the declaration. */
final class ClosedSetCodec extends CellCodec {
    private final Object[] values;
    private final Map<String, Integer> codes = new HashMap<>();

    ClosedSetCodec(ValueType type, @Nullable String table, @Nullable String column) {
        super(type, table, column);
        Object[] constants = type.javaType().getEnumConstants();
        this.values = constants == null ? type.values().toArray() : constants;
        type.values().forEach(name -> codes.put(name, codes.size()));
    }

    @Override
    public long encode(Object value) {
        if (value instanceof Enum<?> constant && constant.getDeclaringClass() == type.javaType()) {
            return constant.ordinal();
        }
        // A set of strings has no enum of its own, so any constant of the right name will do.
        Object name = value instanceof Enum<?> constant && type.javaType() == String.class ? constant.name() : value;
        if (!(name instanceof String)) {
            throw mismatch(value);
        }
        Integer code = codes.get(name);
        if (code == null) {
            throw refusal(ErrorCode.UNKNOWN_VALUE, expectedKind(), value);
        }
        return code;
    }

    @Override
    public Object decode(long cell) {
        return values[(int) cell];
    }

    @Override
    public boolean isValid(long cell) {
        return cell >= 0 && cell < values.length;
    }

    @Override
    Object parseKind(String text) {
        return text;
    }

    @Override
    String expectedKind() {
        return "one of " + Messages.list(type.values());
    }
}
