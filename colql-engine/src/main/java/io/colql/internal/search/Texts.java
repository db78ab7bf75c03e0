package io.colql.internal.search;

import io.colql.ColumnType;
import io.colql.IndexKind;
import io.colql.internal.language.Words;
import io.colql.internal.operand.Operand;
import io.colql.internal.operand.StoredColumn;
import io.colql.internal.storage.CellSource;
import java.util.Collection;
import java.util.List;
import java.util.Objects;

/** The texts of one searched column in one store. */
record Texts(Operand operand, CellSource cells, Words words) {
    /** Returns how an operand is cut into words, or refuses one that holds no text. */
    static Words wordsOf(Operand operand, String table) {
        if (!operand.type().supports(IndexKind.SEARCH)) {
            throw operand.codec().unsupported("search", "text, or a set or a list of texts");
        }
        StoredColumn origin = operand.origin();
        Words own = origin == null ? null : origin.words();
        if (own != null) {
            return own;
        }
        ColumnType type = Objects.requireNonNullElse(operand.type().elementType(), operand.type());
        return type.kind() == ColumnType.Kind.DICTIONARY
                ? Words.ofNames(table, operand.name())
                : Words.standard(table, operand.name());
    }

    /** Returns whether rows share so many of their values that it pays to remember what each has. */
    boolean repeatIn(int rows) {
        // The size of a pool that is still growing is only its room.
        return !cells.isInterned() || !cells.pool().isComplete() || cells.pool().size() <= rows / 2;
    }

    /** Passes on the words of a row that is not null, and returns the length of its text, as a rank counts it. */
    char read(int row, Words.Sink sink) {
        int[] length = {-1};
        Words.Sink counting = (chars, from, to, variant) -> {
            length[0] += variant ? 0 : to - from + 1;
            sink.add(chars, from, to, variant);
        };
        Object value = operand.codec().decode(cells, cells.cell(row));
        for (Object text : value instanceof Collection<?> elements ? elements : List.of(value)) {
            words.ofStored(text instanceof Enum<?> constant ? constant.name() : text.toString(), counting);
        }
        return (char) Math.max(0, Math.min(length[0], Character.MAX_VALUE));
    }
}
