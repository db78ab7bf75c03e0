package io.colql.internal.spring.loading;

import io.colql.ColTable;
import io.colql.Schema;
import io.colql.source.Source;
import java.util.function.LongConsumer;

/** A file or a query, read by the engine. */
record EngineSource(String kind, Source source) implements TableSource {
    @Override
    public Schema inferSchema() {
        return source.schema();
    }

    @Override
    public long replaceRowsOf(ColTable<?> table, long minRows, LongConsumer progress) {
        return source.minRows(minRows).onProgress(progress).replaceRowsOf(table);
    }
}
