package io.colql.internal.feed;

/** Ends a run that cannot go on change by change. It is no failure: the next run reloads. */
public final class ReloadNeeded extends RuntimeException {
    private static final long serialVersionUID = 1L;

    public ReloadNeeded(String reason) {
        super(reason);
    }
}
