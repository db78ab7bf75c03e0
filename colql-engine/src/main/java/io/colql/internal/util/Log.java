package io.colql.internal.util;

/** The engine's one logger, for failures that no caller is there to receive. */
public final class Log {
    private static final System.Logger LOGGER = System.getLogger("io.colql");

    private Log() {}

    /** Logs a failure by its class and origin alone, since its message could quote a row. */
    public static void dropped(String what, String table, Throwable failure) {
        StackTraceElement[] trace = failure.getStackTrace();
        String origin = trace.length == 0 ? "" : " at " + trace[0];
        LOGGER.log(
                System.Logger.Level.WARNING,
                () -> what + " of table '" + table + "' failed with "
                        + failure.getClass().getName() + origin);
    }
}
