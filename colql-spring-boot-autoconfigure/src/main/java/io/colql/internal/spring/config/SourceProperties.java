package io.colql.internal.spring.config;

import io.colql.feed.Follower;
import io.colql.feed.KafkaFeed;
import io.colql.source.DateOrder;
import java.nio.charset.Charset;
import java.time.Duration;
import java.time.ZoneId;
import java.time.temporal.ChronoUnit;
import java.util.List;
import java.util.Map;
import java.util.regex.Pattern;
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
 * @param bean Name of a Supplier bean that gives the rows as an Iterable or a Stream, or of a Feed bean.
 * @param postgresTable PostgreSQL table to follow by logical replication, such as shop.products.
 * @param topic Kafka topic to follow.
 * @param refresh Pause between the end of one load and the next. 0 loads only at start-up and on demand.
 * @param startup Whether start-up waits for the first load. By default as colql.startup says.
 * @param minRows Fewest rows that a load must bring. By default 1 once the table has rows.
 * @param maxShrinkPercent Largest share of the table's rows that one load may lose.
 * @param columnTypes Type names of single columns, where the others are inferred.
 * @param zone Zone that relates times without an offset to instants.
 * @param allowMissingColumns Whether nullable columns that a file or query lacks are filled with nulls.
 * @param dataSource Name of the DataSource bean for the query or the PostgreSQL table. By default the application's.
 * @param fetchSize Rows that the driver fetches at a time. By default 4096.
 * @param timeout Longest time that a query's whole load may take. By default there is no limit.
 * @param nullValues Cells that stand for null besides empty ones, such as NA.
 * @param separator Character between cells, or the word tab. By default detected.
 * @param ignoreQuotes Whether double quotes in the file are plain text.
 * @param charset Encoding of a file without a byte-order mark. UTF-8 by default.
 * @param headerLine Line of the header, from 1, or 0 for none. By default detected.
 * @param skipTotalsAndNotes Whether rows that look like totals or notes are left out, or loaded. By default refused.
 * @param decimalSeparator Point or comma. By default detected.
 * @param dateOrder How to read dates such as 03/04/2024.
 * @param publication Publication that holds the PostgreSQL table.
 * @param format How the topic's values are written. By default json.
 * @param deserializer Name of a Kafka Deserializer bean that reads the topic's values, in place of a format.
 * @param keyDeserializer Name of a Kafka Deserializer bean for keys that are not text, JSON or a whole number.
 * @param consumerFactory Name of the ConsumerFactory bean whose settings reach Kafka. By default the application's.
 * @param shard Part of the topic's partitions to take, such as 1/4 for every fourth.
 * @param changes How to poll for the changes to the query's rows.
 * @param onError Whether a feed stops at a change that the table refuses, or skips and counts it.
 */
public record SourceProperties(
        @Nullable String location,
        @Nullable String query,
        @Nullable String bean,
        @Nullable String postgresTable,
        @Nullable String topic,
        @DefaultValue("0") @DurationUnit(ChronoUnit.SECONDS) Duration refresh,
        @Nullable Startup startup,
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
        @Nullable DateOrder dateOrder,
        @DefaultValue("colql") String publication,
        KafkaFeed.@Nullable Format format,
        @Nullable String deserializer,
        @Nullable String keyDeserializer,
        @Nullable String consumerFactory,
        @Nullable String shard,
        @Nullable Changes changes,
        @DefaultValue("stop") Follower.OnError onError) {

    static final String ONE_KIND = "a source needs exactly one of location, query, bean, postgres-table and topic";

    private static final Pattern SHARD = Pattern.compile("\\d{1,9} */ *\\d{1,9}");

    /**
     * The query that a feed polls.
     *
     * @param query SQL for the rows that changed since a value of the column, which its one ? stands for.
     * @param column Column that rises with each change to a row, such as updated_at.
     * @param deletedColumn Column that marks a row as deleted.
     * @param interval Pause between polls. By default a second.
     * @param overlap How far each poll looks back, for transactions that commit late. By default 30 seconds.
     * @param checkInterval Pause between comparisons of all rows, which mend what polls cannot see. 0 turns them off.
     */
    public record Changes(
            String query,
            String column,
            @Nullable String deletedColumn,
            @DurationUnit(ChronoUnit.SECONDS) @Nullable Duration interval,
            @DurationUnit(ChronoUnit.SECONDS) @Nullable Duration overlap,
            @DurationUnit(ChronoUnit.SECONDS) @Nullable Duration checkInterval) {
        public Changes {
            Require.that(!StringUtils.hasText(query) || StringUtils.hasText(column), "changes need a column");
            Require.that(query != null, "changes need a query");
            deletedColumn = textOrNull(deletedColumn);
        }
    }

    /** When the first load runs. A table that was restored from its snapshot always loads in the background. */
    public enum Startup {
        /** Before the table is injected. A failure stops start-up. */
        BLOCKING,
        /** After start-up, until it succeeds. The table is empty and not ready meanwhile. */
        BACKGROUND
    }

    public SourceProperties {
        // A profile can blank a key but not remove it, and may want another kind of source.
        location = textOrNull(location);
        query = textOrNull(query);
        bean = textOrNull(bean);
        postgresTable = textOrNull(postgresTable);
        topic = textOrNull(topic);
        deserializer = textOrNull(deserializer);
        keyDeserializer = textOrNull(keyDeserializer);
        shard = textOrNull(shard);
        changes = query != null && changes != null && StringUtils.hasText(changes.query()) ? changes : null;
        separator = "tab".equalsIgnoreCase(separator) ? "\t" : separator;
        long kinds = Stream.of(location, query, bean, postgresTable, topic)
                .filter(StringUtils::hasText)
                .count();
        Require.that(kinds <= 1, ONE_KIND);
        Require.that(format == null || deserializer == null, "set format or deserializer, and not both");
        Require.that(shard == null || SHARD.matcher(shard).matches(), "shard must be written like 1/4");
        Require.notNegative(refresh, "refresh");
        Require.notNegative(timeout, "timeout");
        Require.atLeast(0, minRows, "min-rows");
        Require.atLeast(1, fetchSize, "fetch-size");
        Require.atLeast(0, headerLine, "header-line");
        Require.that(maxShrinkPercent >= 0 && maxShrinkPercent <= 100, "max-shrink-percent must be from 0 to 100");
        Require.that(separator == null || separator.length() == 1, "separator must be one character, or tab");
    }

    private static @Nullable String textOrNull(@Nullable String value) {
        return StringUtils.hasText(value) ? value.strip() : null;
    }

    /** Returns whether these properties say where the rows come from. If not, a record's annotation has to. */
    boolean namesSource() {
        return location != null || query != null || bean != null || postgresTable != null || topic != null;
    }

    /** Returns the fewest rows that may replace this many. */
    public long rowsRequired(long currentRows) {
        long floor = minRows != null ? minRows : Math.min(currentRows, 1);
        return Math.max(floor, currentRows - currentRows * maxShrinkPercent / 100);
    }
}
