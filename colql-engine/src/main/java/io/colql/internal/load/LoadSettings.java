package io.colql.internal.load;

import io.colql.ColumnType;
import io.colql.Schema;
import io.colql.internal.util.Arguments;
import java.time.ZoneId;
import java.util.Collections;
import java.util.LinkedHashMap;
import java.util.Map;
import java.util.function.LongConsumer;
import org.jspecify.annotations.Nullable;

/** The settings that every kind of source has. */
public record LoadSettings(
        @Nullable Schema schema,
        Map<String, ColumnType> columnTypes,
        @Nullable ZoneId zone,
        boolean missingColumnsAllowed,
        long minRows,
        LongConsumer progress) {

    public static final LoadSettings DEFAULTS = new LoadSettings(null, Map.of(), null, false, 0, rows -> {});

    public LoadSettings {
        Arguments.check(schema == null || columnTypes.isEmpty(), "use either columns or columnType, not both");
    }

    public LoadSettings withSchema(Schema declared) {
        Arguments.present(declared, "schema");
        return new LoadSettings(declared, columnTypes, zone, missingColumnsAllowed, minRows, progress);
    }

    public LoadSettings withColumnType(String column, ColumnType type) {
        Map<String, ColumnType> types = new LinkedHashMap<>(columnTypes);
        types.put(Arguments.present(column, "column name"), Arguments.present(type, "type"));
        return new LoadSettings(
                schema, Collections.unmodifiableMap(types), zone, missingColumnsAllowed, minRows, progress);
    }

    public LoadSettings withZone(ZoneId id) {
        Arguments.present(id, "zone");
        return new LoadSettings(schema, columnTypes, id, missingColumnsAllowed, minRows, progress);
    }

    public LoadSettings withMissingColumnsAllowed() {
        return new LoadSettings(schema, columnTypes, zone, true, minRows, progress);
    }

    public LoadSettings withMinRows(long rows) {
        Arguments.notNegative(rows, "minimum rows");
        return new LoadSettings(schema, columnTypes, zone, missingColumnsAllowed, rows, progress);
    }

    public LoadSettings withProgress(LongConsumer listener) {
        Arguments.present(listener, "listener");
        return new LoadSettings(schema, columnTypes, zone, missingColumnsAllowed, minRows, listener);
    }
}
