package io.colql.internal.feed;

import io.colql.ColqlException;
import io.colql.ErrorCode;
import io.colql.feed.FeedException;
import io.colql.internal.util.Messages;
import java.sql.SQLException;
import org.jspecify.annotations.Nullable;

/** Words failures so that they may be shown. A message that could quote a value or a password stays in the cause. */
public final class Failures {
    private static final int DEEPEST_CAUSE = 8;

    private Failures() {}

    /** Returns the failure for whatever ended a run. */
    static FeedException ofRun(String table, Throwable thrown) {
        if (thrown instanceof FeedException worded) {
            return worded;
        } else if (thrown instanceof ColqlException coded && coded.code() != ErrorCode.IO_ERROR) {
            return new FeedException(coded.code(), table, coded.column(), reason(coded), null, remedy(coded), coded);
        }
        return new FeedException(ErrorCode.IO_ERROR, table, describeBreak(thrown), null, thrown);
    }

    /** Goes by the standard classes of SQL states. A pool's exception may have the driver's as its cause. */
    private static String describeBreak(Throwable thrown) {
        Throwable cause = thrown;
        for (int depth = 0; cause != null && depth < DEEPEST_CAUSE; depth++, cause = cause.getCause()) {
            String state = cause instanceof SQLException sql ? String.valueOf(sql.getSQLState()) : "";
            if (state.equals("08001") || state.equals("57P03")) {
                return "cannot connect to the database";
            } else if (state.startsWith("08") || state.startsWith("57P")) {
                return "the connection to the database was lost (SQL state " + state + ")";
            }
        }
        return "the feed broke with " + kindOf(thrown);
    }

    /** Returns the failure for a change that could not be read or applied. */
    static FeedException ofChange(String table, Object place, Exception cause) {
        if (cause instanceof ColqlException coded) {
            return new FeedException(
                    coded.code(), table, coded.column(), reason(coded), place.toString(), remedy(coded), coded);
        }
        String detail = "the change was refused with " + kindOf(cause);
        return new FeedException(ErrorCode.INVALID_SOURCE, table, null, detail, place.toString(), null, cause);
    }

    /** Returns the failure for a column that the source may lack, but has under another name. */
    public static FeedException ofRenamedColumn(String table, String column, String source) {
        return new FeedException(
                ErrorCode.SCHEMA_MISMATCH,
                table,
                column,
                "the column has been renamed, and would turn null",
                source,
                "give it its name back, or start the application with the new name",
                null);
    }

    private static String reason(ColqlException refusal) {
        if (refusal instanceof FeedException) {
            return refusal.detail();
        }
        return switch (refusal.code()) {
            case SCHEMA_MISMATCH, UNIQUE_INDEX_REQUIRED -> refusal.detail(); // These quote names only.
            default -> Messages.reasonFor(refusal.code());
        };
    }

    private static @Nullable String remedy(ColqlException refusal) {
        return refusal.code() == ErrorCode.UNKNOWN_VALUE && !(refusal instanceof FeedException)
                ? "add it to the column's values, or mark a constant of the enum with @UnknownValue"
                : null;
    }

    private static String kindOf(Throwable thrown) {
        Throwable origin = thrown instanceof ColqlException && thrown.getCause() != null ? thrown.getCause() : thrown;
        String name = origin.getClass().getName();
        return origin instanceof SQLException sql ? name + " (SQL state " + sql.getSQLState() + ")" : name;
    }
}
