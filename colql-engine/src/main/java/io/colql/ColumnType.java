package io.colql;

import com.fasterxml.jackson.annotation.JsonValue;
import io.colql.internal.type.Codecs;
import io.colql.internal.type.TypeName;
import io.colql.internal.type.ValueType;
import io.colql.internal.util.Arguments;
import io.colql.internal.util.Facades;
import io.colql.internal.util.MarkedConstants;
import io.colql.internal.util.Messages;
import java.math.BigDecimal;
import java.time.Duration;
import java.time.Instant;
import java.time.LocalDate;
import java.time.LocalDateTime;
import java.time.LocalTime;
import java.time.OffsetDateTime;
import java.util.Arrays;
import java.util.HashSet;
import java.util.List;
import java.util.Objects;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/**
 * A column's type and nullability. Its {@linkplain #toString() name} is what {@link #parse} reads. Types are not
 * nullable unless made so by {@link #nullable()} or a trailing {@code ?}.
 */
public final class ColumnType {
    /** The families of types. Later releases may add some. */
    public enum Kind {
        INT8,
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
        UUID,
        OFFSET_DATETIME,
        TIME,
        DURATION,
        SET,
        LIST
    }

    private static final int MAX_DECIMAL_SCALE = 18;
    private static final int NANOSECONDS = 9;
    private static final int MICROSECONDS = 6;

    /** A {@code byte}. */
    public static final ColumnType INT8 = plain(Kind.INT8, Byte.class);
    /** A {@code short}. */
    public static final ColumnType INT16 = plain(Kind.INT16, Short.class);
    /** An {@code int}. */
    public static final ColumnType INT32 = plain(Kind.INT32, Integer.class);
    /** A {@code long}. */
    public static final ColumnType INT64 = plain(Kind.INT64, Long.class);
    /** An {@code int} from 0 to 255. */
    public static final ColumnType UINT8 = plain(Kind.UINT8, Integer.class);
    /** An {@code int} from 0 to 65,535. */
    public static final ColumnType UINT16 = plain(Kind.UINT16, Integer.class);
    /** A {@code long} from 0 to 4,294,967,295. */
    public static final ColumnType UINT32 = plain(Kind.UINT32, Long.class);
    /** A finite {@code float}. */
    public static final ColumnType FLOAT32 = plain(Kind.FLOAT32, Float.class);
    /** A finite {@code double}. */
    public static final ColumnType FLOAT64 = plain(Kind.FLOAT64, Double.class);
    /** A {@code boolean}. */
    public static final ColumnType BOOLEAN = plain(Kind.BOOLEAN, Boolean.class);
    /** A {@code String}, ordered by code point. */
    public static final ColumnType STRING = plain(Kind.STRING, String.class);
    /** A {@code LocalDate}. */
    public static final ColumnType DATE = plain(Kind.DATE, LocalDate.class);
    /** A {@code LocalDateTime} from 1678 to 2261, to the nanosecond. */
    public static final ColumnType DATETIME = datetime(NANOSECONDS);
    /** An {@code Instant} from 1678 to 2261, to the nanosecond. */
    public static final ColumnType TIMESTAMP = timestamp(NANOSECONDS);
    /** A {@code UUID}, ordered as its text is. */
    public static final ColumnType UUID = plain(Kind.UUID, java.util.UUID.class);

    /**
     * An {@code OffsetDateTime} in the range of {@link #TIMESTAMP}. It keeps its offset, and compares as an instant.
     */
    public static final ColumnType OFFSET_DATETIME = offsetDatetime(NANOSECONDS);

    /** A {@code LocalTime}, to the nanosecond. */
    public static final ColumnType TIME = plain(Kind.TIME, LocalTime.class);

    /** A {@code Duration} of up to 292 years either way, to the nanosecond. */
    public static final ColumnType DURATION = plain(Kind.DURATION, Duration.class);

    static {
        Facades.register(ColumnType.class, ColumnType.class, ColumnType::notNull);
    }

    private final Kind kind;
    private final Class<?> javaType;
    private final int scale;
    private final List<String> values;
    private final @Nullable ColumnType element;
    private final boolean nullable;

    private ColumnType(Kind kind, Class<?> javaType, int scale, List<String> values, boolean nullable) {
        this(kind, javaType, scale, values, null, nullable);
    }

    private ColumnType(
            Kind kind,
            Class<?> javaType,
            int scale,
            List<String> values,
            @Nullable ColumnType element,
            boolean nullable) {
        this.element = element;
        this.kind = kind;
        this.javaType = javaType;
        this.scale = scale;
        this.values = values;
        this.nullable = nullable;
    }

    private static ColumnType plain(Kind kind, Class<?> javaType) {
        return new ColumnType(kind, javaType, 0, List.of(), false);
    }

    /** Returns the type of a {@code BigDecimal} of 18 digits, {@code scale} of them after the point. */
    public static ColumnType decimal(int scale) {
        if (scale < 0 || scale > MAX_DECIMAL_SCALE) {
            throw invalid("expected a decimal scale from 0 to " + MAX_DECIMAL_SCALE + ", got " + scale);
        }
        return new ColumnType(Kind.DECIMAL, BigDecimal.class, scale, List.of(), false);
    }

    /** Returns {@link #TIMESTAMP} for 9 digits, or for 6 a type that cuts to microseconds and spans years 1 to 9999. */
    public static ColumnType timestamp(int digits) {
        return time(Kind.TIMESTAMP, Instant.class, digits);
    }

    /** Returns {@link #DATETIME} for 9 digits, or for 6 a type that cuts to microseconds and spans years 1 to 9999. */
    public static ColumnType datetime(int digits) {
        return time(Kind.DATETIME, LocalDateTime.class, digits);
    }

    /**
     * Returns {@link #OFFSET_DATETIME} for 9 digits, or for 6 a type that cuts to microseconds and spans years 1 to
     * 9999.
     */
    public static ColumnType offsetDatetime(int digits) {
        return time(Kind.OFFSET_DATETIME, OffsetDateTime.class, digits);
    }

    /**
     * Returns the type of a {@code Set} of strings, a dictionary's values, whole numbers or UUIDs, none of them null.
     */
    public static ColumnType set(ColumnType element) {
        return collection(Kind.SET, Set.class, element);
    }

    /** Returns the type of a {@code List} of what a {@linkplain #set set} can hold, which keeps order and repeats. */
    public static ColumnType list(ColumnType element) {
        return collection(Kind.LIST, List.class, element);
    }

    private static ColumnType collection(Kind kind, Class<?> javaType, ColumnType element) {
        boolean fits = switch (Arguments.present(element, "element type").kind) {
            case INT8, INT16, INT32, INT64, UINT8, UINT16, UINT32, DICTIONARY, STRING, UUID -> !element.nullable;
            default -> false;
        };
        if (!fits) {
            throw invalid("expected elements that are strings, enums, whole numbers or UUIDs, and never null, got "
                    + element);
        }
        return new ColumnType(kind, javaType, 0, List.of(), element, false);
    }

    private static ColumnType time(Kind kind, Class<?> javaType, int digits) {
        if (digits != NANOSECONDS && digits != MICROSECONDS) {
            throw invalid("expected 6 or 9 digits of a second, got " + digits);
        }
        return new ColumnType(kind, javaType, digits, List.of(), false);
    }

    /** Returns the type of a closed set of strings, ordered as given. */
    public static ColumnType dictionary(String... values) {
        return dictionary(Arrays.asList(Arguments.present(values, "values")));
    }

    /** Returns the type of a closed set of strings, ordered as given. */
    public static ColumnType dictionary(List<String> values) {
        return closedSet(String.class, Arguments.copyOf(values, "values"));
    }

    /** Returns the type of an enum's constants, ordered as declared. */
    public static ColumnType dictionary(Class<? extends Enum<?>> type) {
        Enum<?>[] constants = Arguments.present(Arguments.present(type, "type").getEnumConstants(), "constants");
        List<String> marked = MarkedConstants.of(type);
        if (marked.size() > 1) {
            throw invalid("expected at most one constant with @UnknownValue, got " + Messages.list(marked));
        }
        return closedSet(type, Arrays.stream(constants).map(Enum::name).toList());
    }

    private static ColumnType closedSet(Class<?> javaType, List<String> values) {
        if (values.isEmpty()) {
            throw invalid("a dictionary needs at least one value");
        }
        Set<String> seen = new HashSet<>();
        for (String value : values) {
            if (!seen.add(value)) {
                throw invalid("a dictionary lists " + Messages.describe(value) + " twice");
            }
        }
        return new ColumnType(Kind.DICTIONARY, javaType, 0, values, false);
    }

    /**
     * Reads a name such as {@code int32}, {@code decimal(2)}, {@code string?} or {@code dictionary(new,paid)}. A
     * dictionary value goes in double quotes, with its own doubled, if it is empty, has spaces at an end, or holds a
     * comma or a quote.
     *
     * @throws ColqlException {@code INVALID_SCHEMA}, listing the names that work
     */
    public static ColumnType parse(String name) {
        TypeName parts = TypeName.parse(Arguments.present(name, "type name"));
        ColumnType type = switch (parts.form()) {
            case "int8" -> INT8;
            case "int16" -> INT16;
            case "int32" -> INT32;
            case "int64" -> INT64;
            case "uint8" -> UINT8;
            case "uint16" -> UINT16;
            case "uint32" -> UINT32;
            case "float32" -> FLOAT32;
            case "float64" -> FLOAT64;
            case "boolean" -> BOOLEAN;
            case "string" -> STRING;
            case "date" -> DATE;
            case "datetime" -> DATETIME;
            case "timestamp" -> TIMESTAMP;
            case "uuid" -> UUID;
            case "offset_datetime" -> OFFSET_DATETIME;
            case "time" -> TIME;
            case "duration" -> DURATION;
            case "offset_datetime()" -> offsetDatetime(parts.number());
            case "set()" -> set(parse(parts.elementName()));
            case "list()" -> list(parse(parts.elementName()));
            case "decimal()" -> decimal(parts.number());
            case "datetime()" -> datetime(parts.number());
            case "timestamp()" -> timestamp(parts.number());
            case "dictionary()" -> dictionary(parts.values());
            default -> throw parts.unknown();
        };
        return parts.nullable() ? type.nullable() : type;
    }

    /**
     * Turns text, such as a request parameter, into a value of this type's {@linkplain #javaType() Java type}. Dates
     * and times are ISO 8601.
     *
     * @throws ColqlException {@code TYPE_MISMATCH}, {@code OUT_OF_RANGE} or {@code UNKNOWN_VALUE} if a column of this
     *     type could not hold it
     */
    public Object parseValue(String text) {
        return Codecs.of(valueType(), null, null).parse(Arguments.present(text, "text"));
    }

    /** Returns this type, allowing nulls. */
    public ColumnType nullable() {
        return nullable ? this : new ColumnType(kind, javaType, scale, values, element, true);
    }

    private ColumnType notNull() {
        return nullable ? new ColumnType(kind, javaType, scale, values, element, false) : this;
    }

    /** Returns whether a column of this type may hold null. */
    public boolean isNullable() {
        return nullable;
    }

    /** Returns the family. */
    public Kind kind() {
        return kind;
    }

    /** Returns the class of the values that come out of a column, boxed. */
    public Class<?> javaType() {
        return javaType;
    }

    /** Returns the digits kept after the point of a decimal, or of a time's seconds; otherwise 0. */
    public int scale() {
        return scale;
    }

    /** Returns a dictionary's values, or its enum's names, in order; otherwise an empty list. */
    public List<String> values() {
        return values;
    }

    /** Returns the type of the elements of a set or a list; otherwise null. */
    public @Nullable ColumnType elementType() {
        return element;
    }

    /** Returns whether an index of this kind can be made on a column of this type alone. */
    public boolean supports(IndexKind index) {
        Arguments.present(index, "index kind");
        if (index == IndexKind.SEARCH) {
            Kind values = element == null ? kind : element.kind;
            return values == Kind.STRING || values == Kind.DICTIONARY;
        }
        return switch (kind) {
            case BOOLEAN -> false;
            case SET, LIST -> index == IndexKind.EQUALITY;
            default -> true;
        };
    }

    /** Returns whether the other type has the same name. An enum's type equals the dictionary of its names. */
    @Override
    public boolean equals(@Nullable Object other) {
        return other instanceof ColumnType that
                && kind == that.kind
                && scale == that.scale
                && nullable == that.nullable
                && values.equals(that.values)
                && Objects.equals(element, that.element);
    }

    @Override
    public int hashCode() {
        return Objects.hash(kind, scale, nullable, values, element);
    }

    @Override
    @JsonValue
    public String toString() {
        return valueType().toString();
    }

    private ValueType valueType() {
        return ValueType.of(kind, javaType, scale, values, element == null ? null : element.valueType(), nullable);
    }

    private static ColqlException invalid(String detail) {
        return new ColqlException(ErrorCode.INVALID_SCHEMA, detail);
    }
}
