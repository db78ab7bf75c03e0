package io.colql.source;

import io.colql.ColumnType;
import io.colql.Results;
import io.colql.Schema;
import io.colql.internal.csv.CsvExport;
import io.colql.internal.csv.CsvInput;
import io.colql.internal.csv.CsvRows;
import io.colql.internal.csv.CsvSettings;
import io.colql.internal.load.LoadSettings;
import io.colql.internal.load.RowSource;
import io.colql.internal.util.Arguments;
import java.io.IOException;
import java.io.InputStream;
import java.io.Writer;
import java.nio.charset.Charset;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.ZoneId;
import java.util.Collection;
import java.util.function.LongConsumer;

/**
 * A CSV or TSV file, plain or gzip.
 *
 * <pre>{@code
 * ColTable<Row> flights = Csv.from(path).nullValues("NA").toTable();
 * }</pre>
 *
 * <p>The encoding, the separator, the header's line and the spelling of numbers and dates are worked out from the file.
 * Where it could mean two things, the load fails and names the setting that settles it.
 */
public final class Csv extends Source {
    /** Opens a file's bytes, from the start each time. One load may have several streams open, and closes them all. */
    @FunctionalInterface
    public interface Opener {
        /** Returns a new stream. */
        InputStream open() throws IOException;
    }

    private final CsvInput input;
    private final CsvSettings settings;

    private Csv(CsvInput input, CsvSettings settings, LoadSettings load) {
        super(load);
        this.input = input;
        this.settings = settings;
    }

    /** Returns the source of a file, which is not opened yet. */
    public static Csv from(Path file) {
        return from(Arguments.present(file, "file").toString(), () -> Files.newInputStream(file));
    }

    /** Returns the source of any bytes that can be read more than once, with the name that errors show. */
    public static Csv from(String name, Opener opener) {
        CsvInput input = new CsvInput(Arguments.present(name, "name"), Arguments.present(opener, "opener")::open);
        return new Csv(input, CsvSettings.DEFAULTS, LoadSettings.DEFAULTS);
    }

    /**
     * Writes rows of one version as RFC 4180 CSV with a header. Null is an empty cell, and empty text is {@code ""}.
     * Text that a spreadsheet would run as a formula gets an apostrophe in front, also after a semicolon, a tab, a bar
     * or a line break inside a cell. A collection is a JSON array. The writer is flushed and left open.
     *
     * @return the rows written
     * @throws io.colql.ColqlException {@code IO_ERROR}
     */
    public static long write(Results<?> rows, Writer out) {
        return CsvExport.write(
                Arguments.present(rows, "rows").schema(), rows.asRows(), Arguments.present(out, "writer"));
    }

    /**
     * Sets the cells that stand for null besides empty ones, such as {@code NA}. In a text column such a cell is kept
     * as text if it is quoted, unless its row quotes everything, even numbers.
     */
    public Csv nullValues(String... values) {
        return nullValues(Arguments.listOf(values, "null values"));
    }

    /** Sets the cells that stand for null, as {@link #nullValues(String...)} does. */
    public Csv nullValues(Collection<String> values) {
        return with(settings.withNullValues(Arguments.copyOf(values, "null values")));
    }

    /** Sets the character between cells. The default is the comma, semicolon, tab or bar that fits the file. */
    public Csv separator(char separator) {
        Arguments.check(
                "\"\r\n".indexOf(separator) < 0 && Character.isDefined(separator),
                "a separator is a character other than a quote or a line break");
        return with(settings.withSeparator(separator));
    }

    /** Reads quotes as plain text, as in a TSV file whose cells never hold a tab or a line break. */
    public Csv ignoreQuotes() {
        return with(settings.withoutQuotes());
    }

    /** Sets the encoding of a file without a byte-order mark. The default is UTF-8, and other bytes are refused. */
    public Csv charset(Charset charset) {
        return with(settings.withCharset(Arguments.present(charset, "charset")));
    }

    /**
     * Sets the header's line, counted from 1; lines above it are skipped. 0 means that there is no header, and cells
     * fill the columns in order. The default is the first line that is neither blank nor a title.
     */
    public Csv headerLine(int line) {
        Arguments.check(line >= 0, "the header's line cannot be negative");
        return with(settings.withHeaderLine(line));
    }

    /**
     * Sets whether rows that look like totals, subtotals, notes, units or a repeated header are left out or loaded as
     * data. By default a file with such a row is refused. A row that is only called "Total" is always data.
     */
    public Csv skipTotalsAndNotes(boolean skip) {
        return with(settings.withSkipAsides(skip));
    }

    /** Sets whether a point or a comma starts a number's fraction. The other may then group thousands. */
    public Csv decimalSeparator(char separator) {
        Arguments.check(separator == '.' || separator == ',', "a decimal separator is '.' or ','");
        return with(settings.withDecimalSeparator(separator));
    }

    /** Sets how to read dates such as 03/04/2024. */
    public Csv dateOrder(DateOrder order) {
        return with(settings.withDayFirst(Arguments.present(order, "date order") == DateOrder.DAY_FIRST));
    }

    @Override
    public Csv columns(Schema schema) {
        return with(load.withSchema(schema));
    }

    @Override
    public Csv columnType(String column, ColumnType type) {
        return with(load.withColumnType(column, type));
    }

    @Override
    public Csv zone(ZoneId zone) {
        return with(load.withZone(zone));
    }

    @Override
    public Csv allowMissingColumns() {
        return with(load.withMissingColumnsAllowed());
    }

    @Override
    public Csv minRows(long rows) {
        return with(load.withMinRows(rows));
    }

    @Override
    public Csv onProgress(LongConsumer listener) {
        return with(load.withProgress(listener));
    }

    /** Returns the file's name. */
    @Override
    public String toString() {
        return input.name();
    }

    @Override
    RowSource rows() {
        return new CsvRows(input, settings, load);
    }

    private Csv with(CsvSettings changed) {
        return new Csv(input, changed, load);
    }

    private Csv with(LoadSettings changed) {
        return new Csv(input, settings, changed);
    }
}
