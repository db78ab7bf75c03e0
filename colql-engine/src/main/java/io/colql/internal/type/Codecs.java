package io.colql.internal.type;

import java.util.Objects;
import org.jspecify.annotations.Nullable;

/** Picks each type's codec. */
public final class Codecs {
    private Codecs() {}

    /** Returns the codec of a type. The table and column are only for its errors. */
    public static Codec of(ValueType type, @Nullable String table, @Nullable String column) {
        return switch (type.word()) {
            case "int8", "int16", "int32", "int64", "uint8", "uint16", "uint32", "decimal" ->
                new ExactNumberCodec(type, table, column);
            case "float32", "float64" -> new FloatCodec(type, table, column);
            case "boolean" -> new BooleanCodec(type, table, column);
            case "dictionary" -> new ClosedSetCodec(type, table, column);
            case "date" -> new DateCodec(type, table, column);
            case "datetime", "timestamp", "offset_datetime" -> new TimeCodec(type, table, column);
            case "time" -> new TimeOfDayCodec(type, table, column);
            case "duration" -> new DurationCodec(type, table, column);
            case "set", "list" ->
                new CollectionCodec(type, of(Objects.requireNonNull(type.element()), table, column), table, column);
            case "string" -> new StringCodec(type, table, column);
            case "uuid" -> new UuidCodec(type, table, column);
            default -> throw new IllegalArgumentException("No codec for " + type);
        };
    }

    /** Returns the codec of a type whose errors name the same table and column as another's do. */
    public static Codec beside(Codec other, ValueType type) {
        return of(type, other.table, other.column);
    }
}
