package io.colql.internal.csv;

import io.colql.ColqlException;
import io.colql.ColumnType;
import io.colql.ColumnType.Kind;
import io.colql.ErrorCode;
import io.colql.Schema;
import io.colql.internal.csv.Cells.Cell;
import io.colql.internal.load.DictionarySpellings;
import io.colql.internal.load.Durations;
import io.colql.internal.load.LoadException;
import io.colql.internal.load.SourceColumns;
import io.colql.internal.load.Times;
import io.colql.internal.table.RowSink;
import io.colql.internal.type.ListText;
import io.colql.internal.util.Messages;
import java.time.LocalDate;
import java.time.LocalDateTime;
import java.time.OffsetDateTime;
import java.time.ZoneId;
import java.time.format.DateTimeParseException;
import java.util.List;
import java.util.Objects;
import java.util.UUID;
import java.util.function.Function;
import java.util.function.Supplier;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/** Makes the loaders of one pass, each of which moves one of the current row's cells into a table's column. */
record CellLoaders(
        Cells cells,
        RowSink sink,
        Schema schema,
        CsvSettings settings,
        @Nullable ZoneId zone,
        Supplier<Survey> survey) {
    private static final String LIST_SEPARATORS = ",;|\n";

    /** Returns a column's loader. A new kind of column needs a case here, and a function from text to its value. */
    Runnable loader(int position, int column) {
        if (position == SourceColumns.MISSING) {
            return () -> sink.set(column, null);
        }
        Cell cell = cells.get(position);
        ColumnType type = schema.type(schema.names().get(column));
        return switch (type.kind()) {
            case INT8, INT16, INT32, INT64, UINT8, UINT16, UINT32, FLOAT32, FLOAT64, DECIMAL ->
                number(position, column, type.kind());
            case STRING, DICTIONARY -> text(cell, column, type);
            case DATE, DATETIME, TIMESTAMP ->
                parsing(cell, column, new TimeParser(position, type.kind()), "a date with a four-digit year");
            case BOOLEAN -> parsing(cell, column, Words::toBoolean, "a boolean such as true, no, Y or 0");
            case UUID -> parsing(cell, column, Words::toUuid, "a UUID of 36 characters");
            case OFFSET_DATETIME ->
                parsing(cell, column, new TimeParser(position, type.kind()), "a time such as 2024-05-31 14:30+02:00");
            case TIME -> parsing(cell, column, Moment::parseTimeOfDay, "a time of day such as 18:30:05 or 6:30 PM");
            case DURATION -> parsing(cell, column, Durations::parse, "a duration such as 1:30:00, 1h 30m or PT1H30M");
            case SET, LIST -> collection(cell, column, type);
        };
    }

    /** A blank cell is an empty collection where it cannot be null. */
    private Runnable collection(Cell cell, int column, ColumnType type) {
        ColumnType elementType = Objects.requireNonNull(type.elementType());
        Function<String, Object> element = elementType.kind() == Kind.DICTIONARY
                ? new DictionarySpellings(elementType)::resolve
                : elementType::parseValue;
        return () -> {
            if (cell.isNull) {
                sink.set(column, type.isNullable() ? null : List.of());
            } else {
                sink.set(
                        column,
                        ListText.split(cell.text(), LIST_SEPARATORS).stream()
                                .map(element)
                                .toList());
            }
        };
    }

    /** The parser gives null for text that is not what is expected. */
    private Runnable parsing(Cell cell, int column, Function<String, @Nullable Object> parser, String expected) {
        return () -> {
            Object value = cell.isNull ? null : parser.apply(cell.text());
            if (value == null && !cell.isNull) {
                String detail = "expected " + expected + ", got " + Messages.describe(cell.text());
                String advice = "; if it stands for null, add it to nullValues";
                throw new LoadException(ErrorCode.TYPE_MISMATCH, detail + advice, "expected " + expected, null);
            }
            sink.set(column, value);
        };
    }

    private Runnable number(int position, int column, Kind kind) {
        Cell cell = cells.get(position);
        Runnable parsed = parsing(cell, column, new NumberParser(position, kind), "a number");
        return () -> {
            if (cell.integer != Cells.NOT_INTEGER && !cell.isNull) {
                sink.setLong(column, cell.integer);
            } else {
                parsed.run();
            }
        };
    }

    /** Quotes keep a cell's spaces and its meaning as text, but a writer that quotes even numbers quotes nulls too. */
    private Runnable text(Cell cell, int column, ColumnType type) {
        DictionarySpellings dictionary = type.kind() == Kind.DICTIONARY ? new DictionarySpellings(type) : null;
        boolean quotedNulls = type.isNullable()
                && schema.columns().values().stream()
                        .anyMatch(other -> Number.class.isAssignableFrom(other.javaType()));
        return () -> {
            String text = cell.quoted ? cell.written() : cell.text();
            boolean isNull = cell.isNull
                    && (!cell.quoted
                            || (dictionary != null && !dictionary.contains(text))
                            || (quotedNulls
                                    && IntStream.range(0, cells.count()).allMatch(other -> cells.get(other).quoted)));
            sink.set(column, isNull ? null : dictionary == null ? text : dictionary.resolve(text));
        };
    }

    private static ColqlException invalid(String text, String complaint) {
        return LoadException.ofCell(ErrorCode.INVALID_SOURCE, text, complaint);
    }

    /** The first cell with a point or a comma fixes the column's decimal separator, and the first with one its currency. */
    private final class NumberParser implements Function<String, @Nullable Object> {
        private final int cell;
        private final Kind kind;
        private @Nullable Character point = settings.decimalSeparator();
        private String currency = "";

        NumberParser(int cell, Kind kind) {
            this.cell = cell;
            this.kind = kind;
        }

        @Override
        public @Nullable Object apply(String text) {
            Numeral number = parse(text);
            if (number == null) {
                return null;
            }
            String named = number.form().currency();
            currency = currency.isEmpty() ? named : currency;
            if (!named.isEmpty() && !named.equals(currency)) {
                String detail = Messages.describe(text) + " is in another currency than the " + currency
                        + " above; load it as a string";
                throw new LoadException(ErrorCode.INVALID_SOURCE, detail, "the column has two currencies", null);
            } else if (kind != Kind.FLOAT32 && kind != Kind.FLOAT64) {
                return number.value();
            }
            double value = kind == Kind.FLOAT32
                    ? number.value().floatValue()
                    : number.value().doubleValue();
            if (Double.isInfinite(value)) {
                throw LoadException.ofCell(ErrorCode.OUT_OF_RANGE, text, "is too large");
            }
            return number.form().negative() ? -Math.abs(value) : value;
        }

        private @Nullable Numeral parse(String text) {
            char tried = point != null ? point : '.';
            Numeral number = Numeral.parse(text, tried);
            if (number != null && (point != null || !number.form().marked())) {
                return number;
            }
            Numeral other = Numeral.parse(text, tried == '.' ? ',' : '.');
            if (number == null && other == null) {
                return null;
            } else if (point != null) {
                throw invalid(text, "does not fit the '" + tried + "' that decimalSeparator or other cells call for");
            }
            boolean whole = kind != Kind.FLOAT32 && kind != Kind.FLOAT64 && kind != Kind.DECIMAL;
            point = number == null ? ',' : other == null ? '.' : survey.get().decimalSeparator(cell, text, whole);
            return parse(text);
        }
    }

    /** The first cell whose readings differ fixes the column's order of day and month. */
    private final class TimeParser implements Function<String, @Nullable Object> {
        private final int cell;
        private final Kind kind;
        private @Nullable Boolean dayFirst = settings.dayFirst();

        TimeParser(int cell, Kind kind) {
            this.cell = cell;
            this.kind = kind;
        }

        @Override
        public @Nullable Object apply(String text) {
            Moment moment = Moment.parse(text, settings.dayFirst() == null);
            if (moment == null) {
                return kind == Kind.OFFSET_DATETIME ? iso(text) : null;
            }
            if (dayFirst == null && !Objects.equals(moment.dayFirst(), moment.monthFirst())) {
                dayFirst = moment.dayFirst() != null
                        && (moment.monthFirst() == null || survey.get().dayFirst(cell, text));
            }
            LocalDate date = moment.date(dayFirst == null || dayFirst);
            if (date == null) {
                throw invalid(text, "does not fit the order that dateOrder or other cells call for");
            }
            LocalDateTime local = moment.time() == null ? date.atStartOfDay() : date.atTime(moment.time());
            return moment.offset() == null
                    ? Times.convert(local, kind, zone)
                    : Times.convert(local.atOffset(moment.offset()), kind, zone);
        }

        /** An export may hold an offset with seconds, as zones had before standard time. */
        private static @Nullable OffsetDateTime iso(String text) {
            try {
                return OffsetDateTime.parse(text);
            } catch (DateTimeParseException e) {
                return null;
            }
        }
    }
}
