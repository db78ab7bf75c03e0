package io.colql.sample.search;

import io.colql.QueryInfo;
import io.colql.QueryListener;
import io.colql.ResultPage;
import io.colql.Results;
import org.springframework.stereotype.Component;

/**
 * Runs searches, and says how each one ran.
 *
 * <p>{@code explain()} tells what a query would do. What it did goes to every {@link QueryListener} bean, on the
 * query's own thread, which is how this class hears of it.
 */
@Component
public class Searches implements QueryListener {
    private static final ThreadLocal<QueryInfo> LAST_QUERY = new ThreadLocal<>();

    @Override
    public void onQuery(QueryInfo info) {
        LAST_QUERY.set(info);
    }

    /** Returns the rows in the query's window and their total without it, both from the same version of the table. */
    public <T> SearchResult<T> run(Results<T> query) {
        ResultPage<T> page = query.page();
        return new SearchResult<>(page.total(), page.rows(), SearchResult.Plan.of(LAST_QUERY.get()));
    }
}
