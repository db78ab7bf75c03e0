package io.colql.internal.util;

/** The engine's one logger, for failures that no caller is there to receive. */
public final class Log {
    private Log() {}

    /** Logs a failure by its class and origin alone, since its message could quote a row. */
    public static void dropped(String what, String table, Throwable failure) {
        try {
            StackTraceElement[] trace = failure.getStackTrace();
            String origin = trace.length == 0 ? "" : " at " + trace[0];
            // Not a constant: an initializer that first ran on a full heap would break this class for good.
            System.getLogger("io.colql")
                    .log(
                            System.Logger.Level.WARNING,
                            () -> what + " of table '" + table + "' failed with "
                                    + failure.getClass().getName() + origin);
        } catch (VirtualMachineError | LinkageError exhausted) {
            // Callers have an outcome to protect, which a log line must not turn into a failure.
        }
    }
}
