package io.colql.internal.view;

import io.colql.ErrorCode;
import io.colql.ViewDiagnostics;
import java.time.Duration;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** A view's diagnostics, as plain values that pin no version. */
public record ViewReport(
        List<String> sources,
        List<String> addedIndexes,
        long stateBytes,
        long commits,
        Duration commitTime,
        long recomputations,
        boolean isBehind,
        @Nullable ErrorCode failure)
        implements ViewDiagnostics {}
