package io.colql.internal.csv;

import io.colql.ColqlException;
import io.colql.ColumnType;
import io.colql.ErrorCode;
import io.colql.Schema;
import io.colql.internal.load.LoadSettings;
import io.colql.internal.load.Progress;
import io.colql.internal.load.RowSource;
import io.colql.internal.load.SourceColumns;
import io.colql.internal.table.RowSink;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import java.util.NavigableMap;
import java.util.Objects;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/** One load of a CSV file. */
public final class CsvRows implements RowSource {
    private static final long ALWAYS_SEARCHED_LINES = 500;
    private static final Pattern FOLDERS_AND_EXTENSIONS = Pattern.compile("^.*[/\\\\]|\\.[^/\\\\]*$");

    private final CsvInput input;
    private final CsvSettings settings;
    private final LoadSettings load;
    private @Nullable FileLayout layout;
    private @Nullable Survey survey;
    private boolean surveying;
    private @Nullable NavigableMap<Long, String> asides;
    private long asidesUpTo;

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
            Survey types = survey(found);
            Schema.Builder schema = Schema.builder();
            for (int cell = 0; cell < cursor.width(); cell++) {
                if (declared.containsKey(cell)) {
                    schema.column(names.uniqueName(cell), declared.get(cell));
                } else if (!cursor.header().cell(cell).isBlank() || !types.isEmpty(cell)) {
                    schema.column(names.uniqueName(cell), types.type(cell));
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
            CellLoaders factory =
                    new CellLoaders(cursor.cells(), sink, schema, settings, load.zone(), () -> survey(found));
            Runnable[] loaders = new Runnable[cellOf.length];
            Arrays.setAll(loaders, column -> factory.loader(cellOf[column], column));
            forEachRow(found, cursor, progress, () -> {
                int column = 0;
                try {
                    for (; column < loaders.length; column++) {
                        loaders[column].run();
                    }
                    sink.endRow();
                } catch (ColqlException e) {
                    String name = column < loaders.length ? schema.names().get(column) : null;
                    // A survey that fails on a later row has named that row.
                    throw surveying ? e : input.at(cursor.cells().line(), e, table, name);
                }
            });
        }
    }

    /**
     * Runs an action on each row of data. Finding asides takes a pass of its own, so unless they are to be skipped it
     * comes afterwards, when the last row or a refusal shows how far it has to look.
     */
    private void forEachRow(FileLayout found, CsvCursor cursor, Progress progress, Runnable action) {
        Map<Long, String> skipped =
                Boolean.TRUE.equals(settings.skipAsides()) ? asides(found, Long.MAX_VALUE) : Map.of();
        while (cursor.next()) {
            long line = cursor.cells().line();
            if (skipped.isEmpty() || !skipped.containsKey(line)) {
                try {
                    cursor.accept();
                    action.run();
                } catch (ColqlException e) {
                    if (e.code() != ErrorCode.IO_ERROR && e.code() != ErrorCode.LIMIT_EXCEEDED) {
                        refuseAsides(found, line);
                    }
                    throw e;
                }
                progress.countRow();
            }
        }
        boolean suspect = cursor.sawOddRow() || Asides.isSuspect(cursor.cells().copy());
        refuseAsides(found, suspect ? Long.MAX_VALUE : found.firstLine() + ALWAYS_SEARCHED_LINES);
    }

    private void refuseAsides(FileLayout found, long lastLine) {
        Map.Entry<Long, String> first =
                settings.skipAsides() == null ? asides(found, lastLine).firstEntry() : null;
        if (first != null && first.getKey() <= lastLine) {
            throw input.invalid(
                    first.getKey(),
                    "this looks like " + first.getValue() + ", not data; set skipTotalsAndNotes to true to leave"
                            + " such rows out, or to false to load them");
        }
    }

    private NavigableMap<Long, String> asides(FileLayout found, long lastLine) {
        if (asides == null || asidesUpTo < lastLine) {
            try (CsvCursor cursor = new CsvCursor(input, settings, found)) {
                Asides search = new Asides(cursor.header());
                Progress progress = Progress.silent(name());
                while (cursor.next()
                        && (search.add(cursor.cells().copy()) || cursor.cells().line() - 1 <= lastLine)) {
                    progress.countRow();
                }
                asides = search.finish();
                asidesUpTo = lastLine;
            }
        }
        return asides;
    }

    /** Without a header, the cells are called after the declared columns or else the table's, in order. */
    private int[] bind(String table, Schema schema, FileLayout found, CsvCursor cursor) {
        List<String> names = cursor.names();
        if (!found.hasHeader()) {
            List<String> columns =
                    Objects.requireNonNullElse(load.schema(), schema).names();
            int width = columns.size();
            if (cursor.cells().hasTextFrom(width)) {
                String detail = "expected a cell for each of " + width + " columns, got " + cursor.width();
                throw input.invalid(cursor.header().number(), detail);
            }
            names = columns.subList(0, Math.min(width, cursor.width()));
        }
        return new SourceColumns(name(), names).bind(table, schema, load);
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
                Cells cells = cursor.cells();
                ColumnProfile[] columns = new ColumnProfile[cursor.width()];
                Arrays.setAll(columns, column -> new ColumnProfile());
                forEachRow(found, cursor, Progress.silent(name()), () -> {
                    for (int cell = 0; cell < columns.length; cell++) {
                        columns[cell].add(cells.get(cell), cells.line(), settings);
                    }
                });
                survey = new Survey(input, settings, found.separator(), cursor.names(), List.of(columns));
            }
            surveying = false;
        }
        return survey;
    }
}
