package io.colql.internal.compute;

import io.colql.internal.storage.CellSource;
import io.colql.internal.storage.ValuePool;
import io.colql.internal.util.Limits;

/** Edits the values that a row has in some interned sources, and joins the results. It belongs to one thread. */
final class TextJoiner {
    final TextBuffer text = new TextBuffer();
    private final CellSource[] sources;
    private final ValuePool.BytesFunction appender;

    TextJoiner(CellSource[] sources, TextEdit edit) {
        this.sources = sources;
        this.appender = (value, from, to, unused) -> {
            edit.append(value, from, to, text);
            return text.size;
        };
    }

    /** Appends the result for one position of the sources' codes. */
    void append(long[][] codes, int position) {
        int start = text.size;
        for (int i = 0; i < codes.length; i++) {
            long end = sources[i].pool().apply((int) codes[i][position], appender, 0);
            Limits.check(end - start, Limits.CELL_BYTES, "bytes of UTF-8 in a computed text", null);
        }
    }
}
