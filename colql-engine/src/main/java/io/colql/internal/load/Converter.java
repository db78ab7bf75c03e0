package io.colql.internal.load;

import io.colql.ColumnType;
import io.colql.ErrorCode;
import io.colql.internal.operand.Operand;
import io.colql.internal.operand.UnknownValues;
import io.colql.internal.type.CellCodec;
import io.colql.internal.type.Codec;
import io.colql.internal.type.Codecs;
import io.colql.internal.type.ListText;
import io.colql.internal.util.Messages;
import java.math.BigDecimal;
import java.time.Duration;
import java.time.LocalTime;
import java.time.ZoneId;
import java.time.format.DateTimeFormatter;
import java.time.temporal.Temporal;
import java.util.ArrayList;
import java.util.Collection;
import java.util.List;
import java.util.Locale;
import java.util.Objects;
import java.util.UUID;
import java.util.function.UnaryOperator;
import org.jspecify.annotations.Nullable;

/**
 * Turns a source's value into one for a column. Every source ends here, so a value means the same wherever it comes
 * from. A source first undoes what only its own format does, such as a file's decimal comma or Debezium's Base64.
 * Thread-safe.
 */
public final class Converter {
    /** Pairs of false and true. The first four mean nothing else; they are how spreadsheets save booleans. */
    private static final List<String> BOOLEANS =
            List.of("false true falsch wahr faux vrai falso verdadero no yes n y f t off on 0 1".split(" "));

    /** A number such as 1e999999999 keeps its exponent as text. */
    private static final int MAX_ADDED_ZEROS = 40;

    /** A database's value that Java has no equal of, such as the date {@code 0000-00-00}. Only text holds it. */
    public record Special(String text) {
        @Override
        public String toString() {
            return text;
        }
    }

    private final ColumnType type;
    private final Codec codec;
    private final @Nullable ZoneId zone;
    private final UnaryOperator<Object> conversion;

    /** The zone relates times without an offset to instants; without one, such a time is refused. */
    public Converter(ColumnType type, @Nullable ZoneId zone) {
        this(type, zone, UnknownValues.of(type));
    }

    /** Returns a converter for settings, in which a value that an enum lacks is a mistake and never its unknown one. */
    public static Converter strict(ColumnType type, @Nullable ZoneId zone) {
        return new Converter(type, zone, null);
    }

    private Converter(ColumnType type, @Nullable ZoneId zone, @Nullable String unknown) {
        this.type = type;
        this.codec = Codecs.of(Operand.valueTypeOf(type), null, null);
        this.zone = zone;
        this.conversion = switch (type.kind()) {
            case INT8, INT16, INT32, INT64, UINT8, UINT16, UINT32, FLOAT32, FLOAT64, DECIMAL, UUID ->
                value -> value instanceof String text ? codec.parse(text) : value;
            case STRING -> Converter::toText;
            case DICTIONARY -> {
                DictionarySpellings spellings = new DictionarySpellings(type, unknown);
                yield value -> toText(value) instanceof String text ? spellings.resolve(text) : value;
            }
            case BOOLEAN -> value -> expect(toBoolean(value), "a boolean such as true, no, Y or 0", value);
            case DATE, DATETIME, TIMESTAMP, OFFSET_DATETIME -> this::toTime;
            case TIME ->
                value -> value instanceof String text
                        ? expect(Moment.parseTimeOfDay(text.strip()), "a time of day such as 18:30:05 or 6:30 PM", text)
                        : value;
            case DURATION -> this::toDuration;
            case SET, LIST -> {
                Converter element = new Converter(Objects.requireNonNull(type.elementType()), zone, unknown);
                yield value -> toElements(value, element);
            }
        };
    }

    /**
     * Returns the value to give the column, which still checks its kind and its range, and cuts a time to its digits.
     *
     * @throws io.colql.ColqlException without table or column, for text that spells no such value or is ambiguous
     */
    public Object convert(Object value) {
        return conversion.apply(value);
    }

    /** Returns the number of a spelling of a boolean, in any case: odd for true, even for false, and else -1. */
    public static int booleanWord(String text) {
        return BOOLEANS.indexOf(text.toLowerCase(Locale.ROOT));
    }

    /** Returns the boolean that a value stands for, if any. */
    public static @Nullable Boolean toBoolean(Object value) {
        if (value instanceof Boolean flag) {
            return flag;
        } else if (value instanceof Long number && (number == 0 || number == 1)) {
            return number == 1;
        }
        int word = toText(value) instanceof String text ? booleanWord(text.strip()) : -1;
        return word < 0 ? null : word % 2 == 1;
    }

    /** Drops the spaces with which a database fills up a {@code CHAR}, and which it ignores in comparing. */
    public static @Nullable Object unpad(@Nullable Object value) {
        if (!(value instanceof String text)) {
            return value;
        }
        int end = text.length();
        while (end > 0 && text.charAt(end - 1) == ' ') {
            end--;
        }
        return text.substring(0, end);
    }

    /** Leaves alone what has no text of its own, such as a JSON object. */
    private static Object toText(Object value) {
        if (value instanceof String) {
            return value;
        } else if (value instanceof BigDecimal number) {
            long zeros = Math.max(-(long) number.scale(), (long) number.scale() - number.precision());
            return zeros <= MAX_ADDED_ZEROS ? number.toPlainString() : number.toString();
        } else if (value instanceof LocalTime time) {
            return DateTimeFormatter.ISO_LOCAL_TIME.format(time);
        }
        boolean plain = value instanceof Number
                || value instanceof Boolean
                || value instanceof Temporal
                || value instanceof Duration
                || value instanceof UUID
                || value instanceof Special;
        return plain ? value.toString() : value;
    }

    private Object toTime(Object value) {
        if (Times.isInfinity(value)) {
            return extreme(value);
        } else if (value instanceof Special special) {
            throw Messages.refusal(ErrorCode.OUT_OF_RANGE, null, null, "a day of the calendar", special.text());
        }
        Object time = value instanceof String text
                ? expect(Times.parse(text), "a date with a four-digit year, as in 2024-05-31 or 2024-05-31 14:30", text)
                : value;
        return Times.convert(time, type.kind(), zone);
    }

    private Object toDuration(Object value) {
        if (Times.isInfinity(value)) {
            return extreme(value);
        } else if (value instanceof LocalTime time) {
            return Duration.ofNanos(time.toNanoOfDay());
        } else if (value instanceof Duration || !(toText(value) instanceof String text)) {
            return value;
        } else {
            return expect(Durations.parse(text), "a duration such as 1:30:00, 1h 30m or PT1H30M", text);
        }
    }

    private Object extreme(Object infinity) {
        return ((CellCodec) codec).extreme(/* largest= */ !infinity.toString().contains("-"));
    }

    /** Takes an array, or text: that of a PostgreSQL or JSON array, or values between commas, as in MySQL's set. */
    private static Object toElements(Object value, Converter element) {
        if (!((value instanceof String text ? ListText.split(text) : value) instanceof Collection<?> elements)) {
            return value;
        }
        List<@Nullable Object> converted = new ArrayList<>(elements.size());
        elements.forEach(each -> converted.add(each == null ? null : element.convert(each)));
        return converted;
    }

    /** Returns what a parser made of a value, or refuses the value if that is null. */
    public static <T> T expect(@Nullable T parsed, String expected, Object value) {
        if (parsed == null) {
            String summary = "expected " + expected;
            throw new LoadException(
                    ErrorCode.TYPE_MISMATCH, summary + ", got " + Messages.describe(value), summary, null);
        }
        return parsed;
    }
}
