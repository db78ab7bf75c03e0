package io.colql.internal.view;

import io.colql.ColqlException;
import io.colql.ErrorCode;
import io.colql.internal.execute.BoundGroups;
import io.colql.internal.execute.GroupSpec;
import io.colql.internal.execute.QuerySpec;
import io.colql.internal.execute.RowKey;
import io.colql.internal.execute.RowQuery;
import io.colql.internal.execute.Scope;
import io.colql.internal.operand.Operand;
import io.colql.internal.operand.StoredColumn;
import io.colql.internal.table.Table;
import io.colql.internal.track.Footprint;
import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** Makes a view of a query, or refuses the query. A null name stands for the default. */
public final class Views {
    private Views() {}

    public static <T, R> Table<R> of(RowQuery<T, R> rows, @Nullable String name) {
        Scope<T> table = rows.scope();
        QuerySpec<T> query = checked(rows.spec());
        rows.view().schema(); // Refuses nested rows, which no column can hold.
        Footprint footprint = Footprint.of(table, query, rows.view().operands());
        List<StoredColumn> key =
                RowKey.tableKey(table.shape(), table.version()).key().columns();
        if (table.shape().key().isEmpty()
                && key.stream().anyMatch(column -> column.type().isNullable())) {
            String detail = "a view tells rows apart by their key, but the only unique index allows nulls; "
                    + "declare a key with @PrimaryKey or Builder.key";
            throw new ColqlException(
                    ErrorCode.UNIQUE_INDEX_REQUIRED, table.shape().table(), null, detail, null);
        }
        ViewLayout<R> layout = new ViewLayout<>(
                table.shape(), rows.view().rowClass(), name, rows.view().operands(), key);
        return MaterializedView.start(layout, footprint, List.of(), () -> new SelectedRows<>(table, query, key));
    }

    public static <T, R> Table<R> of(GroupSpec<T> spec, Class<R> rowClass, @Nullable String name) {
        Scope<T> table = spec.rows().scope();
        QuerySpec<T> query = checked(spec.rows().spec());
        refuseIf(!spec.order().isEmpty(), "an order", query);
        refuseIf(!spec.window().keepsAll(), "an offset or a limit", query);
        BoundGroups groups = BoundGroups.of(spec, rowClass);
        List<Operand> ofRows = new ArrayList<>(groups.keys());
        ofRows.addAll(groups.aggregates());
        Footprint footprint = Footprint.of(table, query, ofRows);
        List<Operand> ofGroups = new ArrayList<>(groups.columns());
        groups.having().forEachOperand(ofGroups::add);
        footprint.addOfGroups(ofGroups, ofRows);
        ViewLayout<R> layout = new ViewLayout<>(table.shape(), rowClass, name, groups.columns(), groups.keys());
        return MaterializedView.start(
                layout,
                footprint,
                GroupedRows.searches(groups) ? groups.keys() : List.of(),
                () -> new GroupedRows<>(table, query, groups));
    }

    /** Ends a view. Ending it again does nothing. */
    public static void drop(Table<?> table) {
        if (!(table.writer().publisher().derivation() instanceof MaterializedView<?> view)) {
            String detail = "only a materialized view can be dropped; any other table needs no closing";
            throw new ColqlException(ErrorCode.INVALID_ARGUMENT, table.shape().table(), null, detail, null);
        }
        view.drop();
    }

    private static <T> QuerySpec<T> checked(QuerySpec<T> query) {
        refuseIf(!query.callbacks().isEmpty(), "a filter callback", query);
        refuseIf(!query.order().isEmpty(), "an order", query);
        refuseIf(!query.keepsAllMatches() || query.anchor() != null, "an offset, a limit or after", query);
        return query;
    }

    private static void refuseIf(boolean has, String what, QuerySpec<?> query) {
        if (has) {
            String detail = "a query with " + what + " cannot be materialized; put that on a query of the view";
            throw new ColqlException(ErrorCode.INVALID_QUERY, query.shape().table(), null, detail, null);
        }
    }
}
