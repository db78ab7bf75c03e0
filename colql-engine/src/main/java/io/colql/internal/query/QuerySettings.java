package io.colql.internal.query;

import io.colql.QueryListener;
import io.colql.internal.util.Ticker;
import java.util.List;

/** How a table runs and reports its queries. */
public record QuerySettings(int scanThreads, Ticker ticker, List<QueryListener> listeners) {}
