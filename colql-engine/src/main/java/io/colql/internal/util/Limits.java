package io.colql.internal.util;

import io.colql.ColqlException;
import io.colql.ErrorCode;
import org.jspecify.annotations.Nullable;

/** The documented limits. Each lies well above real use, and keeps a size or a recursion bounded. */
public final class Limits {
    public static final int ROWS = 1_000_000_000;
    public static final int COLUMNS = 10_000;

    /** The columns of one index, or of a table's key. */
    public static final int KEY_COLUMNS = 16;

    /** The keys of an order that is paged by position. */
    public static final int POSITION_KEYS = 64;
    /** The components of a record, a long or a double counting twice: what a method handle can pass. */
    public static final int RECORD_SLOTS = 252;
    /** The UTF-8 length of one text cell. */
    public static final int CELL_BYTES = 8 << 20;
    /** How often {@code and} and {@code or} may alternate on the way down to a comparison. */
    public static final int CONDITION_DEPTH = 200;
    /** The comparisons in one condition. An {@code in} counts once, whatever its length. */
    public static final int CONDITION_WIDTH = 1_000_000;

    /** The operations in one computed value, which also bounds how deep they nest. */
    public static final int OPERATIONS = 256;

    /** The length of the text that a search is given. */
    public static final int SEARCH_CHARACTERS = 1_000;

    /** The words in that text. A rank has room for the costs of so many. */
    public static final int SEARCH_WORDS = 64;

    public static final int SEARCH_COLUMNS = 16;

    /** How many relations may lie inside each other. */
    public static final int RELATION_DEPTH = 16;

    /** The heap that one query may need. Estimates are compared with it, so it leaves room for the table and for error. */
    public static final long QUERY_BYTES = Runtime.getRuntime().maxMemory() / 3 * 2;

    private Limits() {}

    /** Refuses a part of a query before it takes about so many bytes, if those would all but fill the heap. */
    public static void checkHeap(long bytes, String what, @Nullable String table) {
        if (bytes > QUERY_BYTES) {
            String detail = "expected a query that needs at most " + (QUERY_BYTES >> 20)
                    + " MiB, which is two thirds of the heap, but its " + what + " would take more";
            throw new ColqlException(ErrorCode.LIMIT_EXCEEDED, table, null, detail, null);
        }
    }

    public static void check(long actual, long limit, String what, @Nullable String table) {
        if (actual > limit) {
            throw new ColqlException(
                    ErrorCode.LIMIT_EXCEEDED,
                    table,
                    null,
                    "expected at most " + limit + " " + what + ", got " + actual,
                    null);
        }
    }
}
