package io.colql.internal.csv;

import io.colql.ColqlException;
import io.colql.ColumnType;
import io.colql.Schema;
import io.colql.internal.load.Load;
import io.colql.internal.load.LoadSettings;
import io.colql.internal.load.Progress;
import io.colql.internal.load.RowSource;
import io.colql.internal.load.SourceColumns;
import io.colql.internal.table.RowSink;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.regex.Pattern;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/** One load of a CSV file. */
public final class CsvRows implements RowSource {
    private static final Pattern FOLDERS_AND_EXTENSIONS = Pattern.compile("^.*[/\\\\]|\\.[^/\\\\]*$");

    private final CsvInput input;
    private final CsvSettings settings;
    private final LoadSettings load;
    private @Nullable FileLayout layout;
    private @Nullable Survey survey;
    private boolean surveying;

    public CsvRows(CsvInput input, CsvSettings settings, LoadSettings load) {
        this.input = input;
        this.settings = settings;
        this.load = load;
    }

    @Override
    public String name() {
        return input.name();
    }

    @Override
    public String tableName() {
        String stem = FOLDERS_AND_EXTENSIONS.matcher(input.name()).replaceAll("");
        return stem.isBlank() ? "csv" : stem;
    }

    @Override
    public Schema infer() {
        FileLayout found = layout(List.of());
        try (CsvCursor cursor = new CsvCursor(input, settings, found)) {
            SourceColumns names = new SourceColumns(name(), cursor.names());
            Map<Integer, ColumnType> declared = names.declaredTypes(load);
            survey = new Survey(input, settings, found, cursor);
            survey.checkNoTotals();
            Schema.Builder schema = Schema.builder();
            for (int cell = 0; cell < cursor.width(); cell++) {
                if (declared.containsKey(cell)) {
                    schema.column(names.uniqueName(cell), declared.get(cell));
                } else if (cursor.isNamed(cell) || !found.hasHeader() || !survey.isEmpty(cell)) {
                    schema.column(names.uniqueName(cell), survey.type(cell));
                }
            }
            return schema.build();
        }
    }

    @Override
    public void read(String table, Schema schema, RowSink sink, Progress progress) {
        FileLayout found = layout(schema.names());
        try (CsvCursor cursor = new CsvCursor(input, settings, found)) {
            int[] cellOf = bind(table, schema, found, cursor);
            int[] missing = IntStream.range(0, cellOf.length)
                    .filter(column -> cellOf[column] == SourceColumns.MISSING)
                    .toArray();
            CellLoader[] loaders = loaders(schema, cellOf, context(schema, sink, found, cursor));
            while (cursor.next()) {
                int next = 0;
                try {
                    for (int column : missing) {
                        sink.set(column, null);
                    }
                    for (; next < loaders.length; next++) {
                        loaders[next].load();
                    }
                    sink.endRow();
                } catch (ColqlException e) {
                    String column = next < loaders.length ? schema.names().get(loaders[next].column) : null;
                    // A survey that fails on a later row has named that row.
                    throw surveying
                            ? e
                            : Load.located(e, input.place(cursor.cells().line()), table, column);
                }
                progress.countRow();
            }
        }
    }

    /** Without a header, the cells are called after the declared columns or else the table's, in order. */
    private int[] bind(String table, Schema schema, FileLayout found, CsvCursor cursor) {
        List<String> names = cursor.names();
        if (!found.hasHeader()) {
            List<String> columns =
                    Objects.requireNonNullElse(load.schema(), schema).names();
            int width = columns.size();
            for (int cell = width; cell < cursor.width(); cell++) {
                if (!cursor.cells().isBlank(cell)) {
                    throw input.invalid(
                            cursor.cells().line(),
                            "expected a cell for each of " + width + " columns, got " + cursor.width());
                }
            }
            names = columns.subList(0, Math.min(width, cursor.width()));
        }
        return new SourceColumns(name(), names).bind(table, schema, load);
    }

    private CellLoader.Context context(Schema schema, RowSink sink, FileLayout found, CsvCursor cursor) {
        boolean numbers =
                schema.columns().values().stream().anyMatch(type -> Number.class.isAssignableFrom(type.javaType()));
        return new CellLoader.Context(
                cursor.cells(), sink, settings, load.zone(), () -> survey(found), new NumberScanner(), numbers);
    }

    private static CellLoader[] loaders(Schema schema, int[] cellOf, CellLoader.Context context) {
        return IntStream.range(0, cellOf.length)
                .filter(column -> cellOf[column] != SourceColumns.MISSING)
                .mapToObj(column -> CellLoader.of(
                        context,
                        cellOf[column],
                        column,
                        schema.type(schema.names().get(column))))
                .toArray(CellLoader[]::new);
    }

    private FileLayout layout(List<String> columns) {
        if (layout == null) {
            layout = LayoutFinder.find(input, settings, columns);
        }
        return layout;
    }

    private Survey survey(FileLayout found) {
        if (survey == null) {
            surveying = true;
            try (CsvCursor cursor = new CsvCursor(input, settings, found)) {
                survey = new Survey(input, settings, found, cursor);
            }
            surveying = false;
        }
        return survey;
    }
}
