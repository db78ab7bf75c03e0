package io.colql.internal.search;

import io.colql.ColumnType;
import io.colql.internal.compute.Formula;
import io.colql.internal.index.Access;
import io.colql.internal.index.Index;
import io.colql.internal.index.IndexedOperand;
import io.colql.internal.operand.Evaluator;
import io.colql.internal.operand.Positional;
import io.colql.internal.operand.StoredColumn;
import io.colql.internal.storage.CellSource;
import java.util.List;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/** How well a row matches a search: the lower, the better. {@link TypedWord} explains the number. */
final class Rank extends Formula implements IndexedOperand, Positional {
    private final Matches matches;

    Rank(String table, String name, Matches matches) {
        super(table, name, ColumnType.INT64.nullable(), List.of(matches), List.of());
        this.matches = matches;
    }

    @Override
    public CellSource open(Evaluator evaluator) {
        return new RankCells(codec(), (MatchCells) evaluator.cellsOf(matches), evaluator.store());
    }

    @Override
    public boolean hasPosition() {
        return matches.readsStoredColumns();
    }

    @Override
    public @Nullable Object valueFor(Function<StoredColumn, @Nullable Object> values) {
        long rank = matches.rankFor(values);
        return rank == TextRanker.NO_MATCH ? null : rank;
    }

    @Override
    public @Nullable Access attach(Evaluator evaluator, List<Index> indexes) {
        return matches.attach(evaluator, indexes);
    }

    @Override
    public List<StoredColumn> unindexedColumns(List<Index> indexes) {
        return matches.unindexedColumns(indexes);
    }
}
