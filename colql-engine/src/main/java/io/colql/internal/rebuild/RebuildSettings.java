package io.colql.internal.rebuild;

import io.colql.IndexListener;
import io.colql.IndexingPolicy;
import io.colql.internal.util.Ticker;
import java.util.List;

/** How a table rebuilds its indexes. */
public record RebuildSettings(IndexingPolicy policy, Workers workers, Ticker ticker, List<IndexListener> listeners) {}
