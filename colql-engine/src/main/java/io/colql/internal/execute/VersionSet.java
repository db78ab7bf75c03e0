package io.colql.internal.execute;

import io.colql.internal.filter.Criterion;
import io.colql.internal.filter.Filter;
import io.colql.internal.filter.Overflows;
import io.colql.internal.operand.Evaluator;
import io.colql.internal.scan.Scan;
import io.colql.internal.storage.Store;
import io.colql.internal.version.Version;
import java.util.Arrays;
import java.util.HashMap;
import java.util.Map;
import java.util.Objects;

/** Runs queries for the engine's own use on given versions of all the tables that they read. It belongs to one thread. */
public final class VersionSet {
    private final Map<Object, Version> versions;
    private final Map<Scope<?>, Evaluator> evaluators = new HashMap<>(2);

    /** Takes a version for each table's scope, and fails if one is of a view that cannot be read. */
    public VersionSet(Map<Object, Version> versions) {
        versions.values().forEach(Version::readable);
        this.versions = versions;
    }

    public Version of(Scope<?> table) {
        return Objects.requireNonNull(versions.get(table));
    }

    public Evaluator evaluatorOf(Scope<?> table) {
        return evaluators.computeIfAbsent(
                table, unused -> Evaluator.across(of(table).store(), versions));
    }

    public <T> Selection<T> select(Scope<T> table, QuerySpec<T> query) {
        return new Selection<>(
                query,
                query.plan(of(table), evaluatorOf(table), false).counted(),
                table.context().scanThreads());
    }

    /** Returns the rows of a table that meet a criterion, ascending. */
    public <T> int[] rowsWhere(Scope<T> table, Criterion criterion) {
        return select(table, QuerySpec.all(table.shape()).and(criterion)).rows();
    }

    /** Returns those of some row ids that are rows of this version. */
    public int[] liveAmong(Scope<?> table, int[] rows) {
        Store store = of(table).store();
        int[] live = new int[rows.length];
        int count = 0;
        for (int row : rows) {
            live[count] = row;
            count += row < store.rowLimit() && store.isLive(row) ? 1 : 0;
        }
        return count == live.length ? live : Arrays.copyOf(live, count);
    }

    /** Returns those of some ascending row ids that pass a query's conditions and callbacks. */
    public <T> int[] matchesAmong(Scope<T> table, QuerySpec<T> query, int[] ids) {
        int[] rows = liveAmong(table, ids);
        if (rows.length == 0) {
            return rows;
        }
        Evaluator evaluator = evaluatorOf(table);
        Store store = evaluator.store();
        Filter filter = query.criterion().resolve(evaluator);
        Overflows overflows = query.overflows(filter, evaluator);
        if (overflows.arePossible()) {
            overflows.check(store, rows, row -> query.callbacksAccept(store, row));
        }
        int[] matches = new Scan(store, filter).matchesAmong(rows);
        return query.callbacks().isEmpty()
                ? matches
                : Arrays.stream(matches)
                        .filter(row -> query.callbacksAccept(store, row))
                        .toArray();
    }
}
