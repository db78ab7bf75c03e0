package io.colql.internal.csv;

import io.colql.internal.load.DictionarySpellings;
import org.jspecify.annotations.Nullable;

/** Loads a string or dictionary column. Quotes keep a cell as it is: its spaces, and its meaning as text. */
final class TextLoader extends CellLoader {
    private final @Nullable DictionarySpellings dictionary;

    TextLoader(Context context, int cell, int column, @Nullable DictionarySpellings dictionary) {
        super(context, cell, column);
        this.dictionary = dictionary;
    }

    @Override
    boolean keepsAsText() {
        if (!cells.isQuoted(cell) || (dictionary != null && !dictionary.contains(text()))) {
            return false;
        }
        return cells.isBlank(cell) || !context.hasNumbers() || !cells.isFullyQuoted();
    }

    @Override
    void loadValue(char[] chars, int from, int to) {
        sink.set(column, dictionary == null ? text() : dictionary.resolve(text()));
    }

    private String text() {
        int start = cells.textStart(cell);
        return new String(cells.chars(), start, cells.textEnd(cell) - start);
    }
}
