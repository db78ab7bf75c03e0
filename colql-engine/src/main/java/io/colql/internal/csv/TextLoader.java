package io.colql.internal.csv;

import io.colql.ColumnType;
import io.colql.internal.load.DictionarySpellings;
import org.jspecify.annotations.Nullable;

/** Loads a string or dictionary column. Quotes keep a cell as it is: its spaces, and its meaning as text. */
final class TextLoader extends CellLoader {
    private final @Nullable DictionarySpellings dictionary;
    private final boolean nullable;

    TextLoader(Context context, int cell, int column, ColumnType type) {
        super(context, cell, column);
        this.dictionary = type.kind() == ColumnType.Kind.DICTIONARY ? new DictionarySpellings(type) : null;
        this.nullable = type.isNullable();
    }

    /** A writer that quotes even its numbers quotes its nulls too. */
    @Override
    boolean keepsAsText() {
        if (!cells.isQuoted(cell) || (dictionary != null && !dictionary.contains(text()))) {
            return false;
        }
        return !(nullable && context.hasNumbers() && cells.isFullyQuoted());
    }

    @Override
    void loadValue(char[] chars, int from, int to) {
        if (dictionary == null) {
            sink.setText(column, chars, cells.textStart(cell), cells.textEnd(cell));
        } else {
            sink.set(column, dictionary.resolve(text()));
        }
    }

    private String text() {
        int start = cells.textStart(cell);
        return new String(cells.chars(), start, cells.textEnd(cell) - start);
    }
}
