package io.colql.internal.csv;

import io.colql.ColqlException;
import io.colql.ColumnType;
import io.colql.ColumnType.Kind;
import io.colql.ErrorCode;
import io.colql.Schema;
import io.colql.internal.csv.Cells.Cell;
import io.colql.internal.load.Converter;
import io.colql.internal.load.LoadException;
import io.colql.internal.load.Moment;
import io.colql.internal.load.SourceColumns;
import io.colql.internal.table.RowSink;
import io.colql.internal.type.ListText;
import io.colql.internal.util.Messages;
import java.time.ZoneId;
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

    /** Returns a column's loader, which reads what only files write and leaves the rest to the {@link Converter}. */
    Runnable loader(int position, int column) {
        if (position == SourceColumns.MISSING) {
            return () -> sink.set(column, null);
        }
        Cell cell = cells.get(position);
        ColumnType type = schema.type(schema.names().get(column));
        Converter converter = new Converter(type, zone);
        return switch (type.kind()) {
            case INT8, INT16, INT32, INT64, UINT8, UINT16, UINT32, FLOAT32, FLOAT64, DECIMAL ->
                number(position, column, type.kind());
            case STRING, DICTIONARY -> text(cell, column, type, converter);
            case DATE, DATETIME, TIMESTAMP, OFFSET_DATETIME ->
                parsing(cell, column, new TimeParser(position).andThen(converter::convert));
            case BOOLEAN, UUID, TIME, DURATION -> parsing(cell, column, converter::convert);
            case SET, LIST -> collection(cell, column, type, converter);
        };
    }

    /** A blank cell is an empty collection where it cannot be null. */
    private Runnable collection(Cell cell, int column, ColumnType type, Converter converter) {
        List<?> blank = type.isNullable() ? null : List.of();
        return () ->
                sink.set(column, cell.isNull ? blank : converter.convert(ListText.split(cell.text(), LIST_SEPARATORS)));
    }

    private Runnable parsing(Cell cell, int column, Function<String, Object> parser) {
        return () -> {
            Object value;
            try {
                value = cell.isNull ? null : parser.apply(cell.text());
            } catch (LoadException e) {
                String advice =
                        e.code() == ErrorCode.TYPE_MISMATCH ? "; if it stands for null, add it to nullValues" : "";
                throw new LoadException(e.code(), e.detail() + advice, e.summary(), e.getCause());
            }
            sink.set(column, value);
        };
    }

    private Runnable number(int position, int column, Kind kind) {
        Cell cell = cells.get(position);
        Runnable parsed = parsing(cell, column, new NumberParser(position, kind));
        return () -> {
            if (cell.integer != Cells.NOT_INTEGER && !cell.isNull) {
                sink.setLong(column, cell.integer);
            } else {
                parsed.run();
            }
        };
    }

    /** Quotes keep a cell's spaces and its meaning as text, but a writer that quotes even numbers quotes nulls too. */
    private Runnable text(Cell cell, int column, ColumnType type, Converter converter) {
        boolean quotedNulls = type.isNullable()
                && schema.columns().values().stream()
                        .anyMatch(other -> Number.class.isAssignableFrom(other.javaType()));
        return () -> {
            String text = cell.quoted ? cell.written() : cell.text();
            boolean isNull = cell.isNull
                    && (!cell.quoted
                            || (type.kind() == Kind.DICTIONARY && !type.values().contains(text))
                            || (quotedNulls
                                    && IntStream.range(0, cells.count()).allMatch(other -> cells.get(other).quoted)));
            sink.set(column, isNull ? null : converter.convert(text));
        };
    }

    private static ColqlException invalid(String text, String complaint) {
        return LoadException.ofCell(ErrorCode.INVALID_SOURCE, text, complaint);
    }

    /** The first cell with a point or a comma fixes the column's decimal separator, and the first with one its currency. */
    private final class NumberParser implements Function<String, Object> {
        private final int cell;
        private final Kind kind;
        private @Nullable Character point = settings.decimalSeparator();
        private String currency = "";

        NumberParser(int cell, Kind kind) {
            this.cell = cell;
            this.kind = kind;
        }

        @Override
        public Object apply(String text) {
            Numeral number = Converter.expect(parse(text), "a number", text);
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
    private final class TimeParser implements Function<String, Object> {
        private final int cell;
        private @Nullable Boolean dayFirst = settings.dayFirst();

        TimeParser(int cell) {
            this.cell = cell;
        }

        @Override
        public Object apply(String text) {
            Moment moment = Moment.parse(text, settings.dayFirst() == null);
            if (moment == null) {
                return text;
            }
            if (dayFirst == null && !Objects.equals(moment.dayFirst(), moment.monthFirst())) {
                dayFirst = moment.dayFirst() != null
                        && (moment.monthFirst() == null || survey.get().dayFirst(cell, text));
            }
            Object time = moment.value(dayFirst == null || dayFirst);
            if (time == null) {
                throw invalid(text, "does not fit the order that dateOrder or other cells call for");
            }
            return time;
        }
    }
}
