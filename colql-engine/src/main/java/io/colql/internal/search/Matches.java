package io.colql.internal.search;

import io.colql.ColumnType;
import io.colql.internal.compute.Formula;
import io.colql.internal.index.Access;
import io.colql.internal.index.Index;
import io.colql.internal.index.IndexedOperand;
import io.colql.internal.language.Words;
import io.colql.internal.operand.Evaluator;
import io.colql.internal.operand.Operand;
import io.colql.internal.operand.StoredColumn;
import io.colql.internal.storage.CellSource;
import io.colql.internal.storage.ColumnData;
import io.colql.internal.storage.Store;
import io.colql.internal.storage.StoreEditor;
import java.util.ArrayList;
import java.util.List;
import java.util.function.Function;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/** Whether a row has all of some typed words in some of its columns. */
final class Matches extends Formula implements IndexedOperand {
    private final List<Words> words;
    private final TypedText typed;

    Matches(String table, String name, List<Operand> columns, String text, boolean typos) {
        super(table, name, ColumnType.BOOLEAN, columns, List.of(text, typos));
        this.words =
                columns.stream().map(column -> Texts.wordsOf(column, table)).toList();
        this.typed = TypedText.of(text, words, typos);
    }

    @Override
    public CellSource open(Evaluator evaluator) {
        List<Texts> columns = IntStream.range(0, words.size())
                .mapToObj(i -> new Texts(input(i), evaluator.cellsOf(input(i)), words.get(i)))
                .toList();
        return new MatchCells(typed, columns, evaluator.store());
    }

    boolean readsStoredColumns() {
        return inputs().stream().allMatch(StoredColumn.class::isInstance);
    }

    /** Returns the rank of a row with these values in its stored columns. It puts them into columns of one row. */
    long rankFor(Function<StoredColumn, @Nullable Object> values) {
        List<Texts> columns = new ArrayList<>();
        for (Operand column : inputs()) {
            ColumnData[] empty = {ColumnData.empty(column.codec().encoding())};
            StoreEditor editor = new StoreEditor(name(), Store.adopt(empty, 0));
            column.codec().write(editor.column(0), 0, values.apply((StoredColumn) column));
            editor.endRows(1);
            columns.add(new Texts(column, editor.toStore().column(0), words.get(columns.size())));
        }
        return typed.needs().isEmpty() ? 0 : new TextRanker(typed, columns, 1).rank(0);
    }

    @Override
    public @Nullable Access attach(Evaluator evaluator, List<Index> indexes) {
        List<WordIndex> own = new ArrayList<>();
        for (Operand column : inputs()) {
            WordIndex index = WordIndex.on(column, indexes);
            if (index == null || typed.needs().isEmpty()) {
                return null;
            }
            own.add(index);
        }
        return ((MatchCells) evaluator.cellsOf(this)).attach(own);
    }

    @Override
    public List<StoredColumn> unindexedColumns(List<Index> indexes) {
        if (typed.needs().isEmpty() || !readsStoredColumns()) {
            return List.of();
        }
        return inputs().stream()
                .filter(column -> WordIndex.on(column, indexes) == null)
                .map(StoredColumn.class::cast)
                .toList();
    }
}
