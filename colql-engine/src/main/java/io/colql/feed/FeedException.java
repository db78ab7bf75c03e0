package io.colql.feed;

import io.colql.ColqlException;
import io.colql.ErrorCode;
import org.jspecify.annotations.Nullable;

/**
 * A feed's failure. Its message is safe to log and show, since it has no password and no row's value; its cause may
 * have them. The code {@code IO_ERROR} means an outage that may end by itself. Any other code means that someone has to
 * act.
 */
public final class FeedException extends ColqlException {
    private static final long serialVersionUID = 1L;

    private final @Nullable String place;
    private final @Nullable String remedy;

    /** Creates a failure whose message ends with the remedy, if there is one. */
    public FeedException(
            ErrorCode code, @Nullable String table, String detail, @Nullable String remedy, @Nullable Throwable cause) {
        this(code, table, null, detail, null, remedy, cause);
    }

    /**
     * Creates a failure that may name a column, and a place in the source. If it names a place, the feed stops there.
     * Otherwise the feed tries again.
     */
    public FeedException(
            ErrorCode code,
            @Nullable String table,
            @Nullable String column,
            String detail,
            @Nullable String place,
            @Nullable String remedy,
            @Nullable Throwable cause) {
        super(
                code,
                table,
                column,
                (place == null ? "" : place + ": ") + detail + (remedy == null ? "" : "; to mend it: " + remedy),
                cause);
        this.place = place;
        this.remedy = remedy;
    }

    /** Returns where in the source the change is that stopped the feed, if one did. */
    public @Nullable String place() {
        return place;
    }

    /** Returns the SQL to run or the setting to make, if one is known. */
    public @Nullable String remedy() {
        return remedy;
    }
}
