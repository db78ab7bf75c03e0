package io.colql.internal.spring.loading;

import io.colql.ColTable;
import io.colql.Schema;
import java.util.function.LongConsumer;
import org.jspecify.annotations.Nullable;

/** Where a table's rows come from. */
interface TableSource {
    /** Returns {@code csv}, {@code jdbc} or {@code bean}. */
    String kind();

    /** Returns the columns that the source has, or null if it cannot tell. */
    @Nullable
    Schema inferSchema();

    /**
     * Replaces a table's rows, unless fewer than {@code minRows} come, and returns their number.
     *
     * @param progress told the rows read so far now and then; it ends the load by throwing
     */
    long replaceRowsOf(ColTable<?> table, long minRows, LongConsumer progress);
}
