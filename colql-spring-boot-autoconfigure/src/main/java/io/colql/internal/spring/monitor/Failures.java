package io.colql.internal.spring.monitor;

import io.colql.ColqlException;
import io.colql.internal.load.LoadException;
import java.sql.SQLException;
import java.util.StringJoiner;

/** Describes failures for logs, health and the endpoint. A message may quote rows, SQL or credentials, so none shows. */
public final class Failures {
    private static final int MAX_CAUSES = 5;

    private Failures() {}

    /** Returns the code, table and column of a ColQL failure, with the place and reason if a source was refused, or the class of any other failure; and so on for its causes. */
    public static String describe(Throwable failure) {
        StringJoiner chain = new StringJoiner(", caused by ");
        Throwable next = failure;
        for (int depth = 0; next != null && depth < MAX_CAUSES; depth++) {
            chain.add(describeOne(next));
            next = next.getCause();
        }
        return LogText.oneLine(chain);
    }

    private static String describeOne(Throwable failure) {
        if (failure instanceof ColqlException e) {
            return e.code()
                    + (e.table() == null ? "" : " in table '" + e.table() + "'")
                    + (e.column() == null ? "" : " at column '" + e.column() + "'")
                    + (e instanceof LoadException load ? " (" + load.summary() + ")" : "");
        }
        String type = failure.getClass().getName();
        return failure instanceof SQLException e && e.getSQLState() != null
                ? type + " (SQL state " + e.getSQLState() + ")"
                : type;
    }
}
