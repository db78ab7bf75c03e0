package io.colql.internal.spring.config;

import io.colql.source.DateOrder;
import java.nio.charset.Charset;
import java.time.Duration;
import java.time.ZoneId;
import java.time.temporal.ChronoUnit;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import org.springframework.boot.context.properties.bind.DefaultValue;
import org.springframework.boot.convert.DurationUnit;
import org.springframework.util.StringUtils;

/**
 * The properties under {@code colql.tables.<name>.source}.
 *
 * @param location CSV or TSV resource, plain or gzip, such as file:flights.csv.gz or classpath:codes.csv.
 * @param query SQL query that gives the rows.
 * @param bean Name of a Supplier bean that gives the rows as an Iterable or a Stream.
 * @param refresh Pause between the end of one load and the next. 0 loads only at start-up and on demand.
 * @param startup Whether start-up waits for the first load.
 * @param minRows Fewest rows that a load must bring. By default 1 once the table has rows.
 * @param maxShrinkPercent Largest share of the table's rows that one load may lose.
 * @param columnTypes Type names of single columns, where the others are inferred.
 * @param zone Zone that relates times without an offset to instants.
 * @param allowMissingColumns Whether nullable columns that a file or query lacks are filled with nulls.
 * @param dataSource Name of the DataSource bean for the query. By default the application's.
 * @param fetchSize Rows that the driver fetches at a time. By default 4096.
 * @param timeout Longest time that a query's whole load may take. By default there is no limit.
 * @param nullValues Cells that stand for null besides empty ones, such as NA.
 * @param separator Character between cells, or the word tab. By default detected.
 * @param ignoreQuotes Whether double quotes in the file are plain text.
 * @param charset Encoding of the file. By default detected.
 * @param headerLine Line of the header, from 1, or 0 for none. By default detected.
 * @param skipTotalsAndNotes Whether rows that look like totals or notes are left out, or loaded. By default refused.
 * @param decimalSeparator Point or comma. By default detected.
 * @param dateOrder How to read dates such as 03/04/2024.
 */
public record SourceProperties(
        @Nullable String location,
        @Nullable String query,
        @Nullable String bean,
        @DefaultValue("0") @DurationUnit(ChronoUnit.SECONDS) Duration refresh,
        @DefaultValue("blocking") Startup startup,
        @Nullable Long minRows,
        @DefaultValue("100") int maxShrinkPercent,
        @DefaultValue Map<String, String> columnTypes,
        @Nullable ZoneId zone,
        @DefaultValue("false") boolean allowMissingColumns,
        @Nullable String dataSource,
        @Nullable Integer fetchSize,
        @DurationUnit(ChronoUnit.SECONDS) @Nullable Duration timeout,
        @DefaultValue List<String> nullValues,
        @Nullable String separator,
        @DefaultValue("false") boolean ignoreQuotes,
        @Nullable Charset charset,
        @Nullable Integer headerLine,
        @Nullable Boolean skipTotalsAndNotes,
        @Nullable Character decimalSeparator,
        @Nullable DateOrder dateOrder) {

    /** When the first load runs. A table that was restored from its snapshot always loads in the background. */
    public enum Startup {
        /** Before the table is injected. A failure stops start-up. */
        BLOCKING,
        /** After start-up, until it succeeds. The table is empty and not ready meanwhile. */
        BACKGROUND
    }

    public SourceProperties {
        // A profile can blank a key but not remove it, and may want another kind of source.
        location = StringUtils.hasText(location) ? location : null;
        query = StringUtils.hasText(query) ? query : null;
        bean = StringUtils.hasText(bean) ? bean : null;
        separator = "tab".equalsIgnoreCase(separator) ? "\t" : separator;
        long kinds =
                Stream.of(location, query, bean).filter(StringUtils::hasText).count();
        Require.that(kinds == 1, "a source needs exactly one of location, query and bean");
        Require.notNegative(refresh, "refresh");
        Require.notNegative(timeout, "timeout");
        Require.atLeast(0, minRows, "min-rows");
        Require.atLeast(1, fetchSize, "fetch-size");
        Require.atLeast(0, headerLine, "header-line");
        Require.that(maxShrinkPercent >= 0 && maxShrinkPercent <= 100, "max-shrink-percent must be from 0 to 100");
        Require.that(separator == null || separator.length() == 1, "separator must be one character, or tab");
    }

    /** Returns the fewest rows that may replace this many. */
    public long rowsRequired(long currentRows) {
        long floor = minRows != null ? minRows : Math.min(currentRows, 1);
        return Math.max(floor, currentRows - currentRows * maxShrinkPercent / 100);
    }
}
