package io.colql.internal.view;

import io.colql.ColqlException;
import io.colql.ErrorCode;
import io.colql.internal.execute.QuerySpec;
import io.colql.internal.execute.Scope;
import io.colql.internal.execute.VersionSet;
import io.colql.internal.operand.StoredColumn;
import java.util.List;

/**
 * The content of a view that has a row for each row that its query selects.
 *
 * @param key the columns of the table's key
 */
record SelectedRows<T>(Scope<T> table, QuerySpec<T> query, List<StoredColumn> key) implements Content {
    @Override
    public void putAll(VersionSet versions, ViewEditor view) {
        checkKey(versions);
        view.put(versions.evaluatorOf(table), versions.select(table, query).rows());
    }

    @Override
    public void update(int[] affected, VersionSet before, VersionSet after, ViewEditor view) {
        checkKey(after);
        view.put(after.evaluatorOf(table), after.matchesAmong(table, query, affected));
        view.removeUnlessPut(before.evaluatorOf(table), before.matchesAmong(table, query, affected));
    }

    private void checkKey(VersionSet versions) {
        if (versions.of(table).unique(key) == null) {
            String detail = "the unique index that a view tells its rows apart by was dropped";
            throw new ColqlException(
                    ErrorCode.UNIQUE_INDEX_REQUIRED, table.shape().table(), null, detail, null);
        }
    }
}
