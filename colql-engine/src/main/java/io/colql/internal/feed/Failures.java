package io.colql.internal.feed;

import io.colql.ColqlException;
import io.colql.ErrorCode;
import io.colql.feed.FeedException;
import io.colql.internal.util.Messages;
import java.sql.SQLException;

/** Words failures so that they may be shown. A message that could quote a value or a password stays in the cause. */
final class Failures {
    private Failures() {}

    /** Returns the failure for whatever ended a run. */
    static FeedException ofRun(String table, Throwable thrown) {
        if (thrown instanceof FeedException worded) {
            return worded;
        } else if (thrown instanceof ColqlException coded && coded.code() != ErrorCode.IO_ERROR) {
            return new FeedException(coded.code(), table, coded.column(), reason(coded), null, null, coded);
        }
        return new FeedException(ErrorCode.IO_ERROR, table, "the feed broke with " + kindOf(thrown), null, thrown);
    }

    /** Returns the failure for a change that could not be read or applied. */
    static FeedException ofChange(String table, Object place, Exception cause) {
        if (cause instanceof ColqlException coded) {
            return new FeedException(coded.code(), table, coded.column(), reason(coded), place.toString(), null, coded);
        }
        String detail = "the change was refused with " + kindOf(cause);
        return new FeedException(ErrorCode.INVALID_SOURCE, table, null, detail, place.toString(), null, cause);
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

    private static String kindOf(Throwable thrown) {
        Throwable origin = thrown instanceof ColqlException && thrown.getCause() != null ? thrown.getCause() : thrown;
        String name = origin.getClass().getName();
        return origin instanceof SQLException sql ? name + " (SQL state " + sql.getSQLState() + ")" : name;
    }
}
