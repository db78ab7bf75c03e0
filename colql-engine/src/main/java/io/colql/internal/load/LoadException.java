package io.colql.internal.load;

import io.colql.ColqlException;
import io.colql.ErrorCode;
import io.colql.internal.util.Messages;
import org.jspecify.annotations.Nullable;

/** A source's refusal with a summary that, unlike its message, quotes no cell and does not name the source. */
public final class LoadException extends ColqlException {
    private static final long serialVersionUID = 1L;

    private final String summary;

    LoadException(
            ErrorCode code,
            @Nullable String table,
            @Nullable String column,
            String detail,
            String summary,
            @Nullable Throwable cause) {
        super(code, table, column, detail, cause);
        this.summary = summary;
    }

    public LoadException(ErrorCode code, String detail, String summary, @Nullable Throwable cause) {
        this(code, null, null, detail, summary, cause);
    }

    /** Returns a refusal whose detail quotes nothing, and so is its own summary. */
    public static LoadException plain(ErrorCode code, String detail, @Nullable Throwable cause) {
        return new LoadException(code, detail, detail, cause);
    }

    /** Returns the refusal of a cell. The complaint follows the cell's text, as "is too large" would. */
    public static LoadException ofCell(ErrorCode code, String text, String complaint) {
        return new LoadException(code, Messages.describe(text) + " " + complaint, "a cell " + complaint, null);
    }

    /** Returns a refusal with its place in the source, such as "line 3", and its table and column if they are known. */
    public static LoadException located(
            ColqlException refusal, String source, String place, @Nullable String table, @Nullable String column) {
        String reason = refusal instanceof LoadException known ? known.summary : Messages.reasonFor(refusal.code());
        return new LoadException(
                refusal.code(),
                table,
                column,
                source + ", " + place + ": " + refusal.detail(),
                place + ": " + reason,
                refusal.getCause());
    }

    /** Returns a refusal with its table and column. */
    public static ColqlException in(ColqlException refusal, String table, String column) {
        return refusal instanceof LoadException known
                ? new LoadException(known.code(), table, column, known.detail(), known.summary, known.getCause())
                : new ColqlException(refusal.code(), table, column, refusal.detail(), refusal.getCause());
    }

    /** Returns the place, if there is one, and the reason, in words that may be logged and shown. */
    public String summary() {
        return summary;
    }
}
