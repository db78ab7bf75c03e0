package io.colql.internal.feed;

import io.colql.feed.FeedStatus;
import org.jspecify.annotations.Nullable;

/** A feed's status. Its components are also its fields in JSON. */
public record FeedReport(
        State state,
        boolean ready,
        long lagMillis,
        long applied,
        long skipped,
        long reloads,
        long mended,
        @Nullable String activity,
        @Nullable String lastError)
        implements FeedStatus {}
