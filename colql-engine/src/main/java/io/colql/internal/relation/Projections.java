package io.colql.internal.relation;

import io.colql.ColqlException;
import io.colql.ErrorCode;
import io.colql.Row;
import io.colql.internal.expression.ColumnName;
import io.colql.internal.expression.Term;
import io.colql.internal.operand.Alias;
import io.colql.internal.operand.Operand;
import io.colql.internal.row.RowView;
import io.colql.internal.row.Shape;
import io.colql.internal.util.Lists;
import java.util.ArrayList;
import java.util.List;
import java.util.Set;

/** Binds what {@code select} is given, at the top of a query or for nested rows. */
public final class Projections {
    private Projections() {}

    public static RowView<Row> rows(Shape<?> shape, List<Term> terms) {
        return RowView.ofRows(distinct(shape.table(), operandsOf(shape, terms), "select"));
    }

    /** Returns the view that fills each component from the term of its name, or else from the column. */
    public static <R> RowView<R> records(Shape<?> shape, Class<R> type, List<Term> terms) {
        return shape.records(
                type, terms.isEmpty() ? List.of() : distinct(shape.table(), operandsOf(shape, terms), "select"));
    }

    private static List<Operand> operandsOf(Shape<?> shape, List<Term> terms) {
        List<Operand> operands = new ArrayList<>(terms.size());
        for (Term term : terms) {
            if (term instanceof ColumnName name) {
                // The name of an embedded record selects all its columns.
                operands.addAll(name.bindAll(shape));
            } else if (term.unnamed() instanceof RelatedTerm related && related.kind() == RelatedTerm.Kind.ROWS) {
                operands.add(related.bindRows(shape, term.name()));
            } else {
                operands.add(Alias.of(term.name(), term.bind(shape)));
            }
        }
        return operands;
    }

    private static List<Operand> distinct(String table, List<Operand> operands, String method) {
        checkNames(table, Lists.map(operands, Operand::name), method);
        return operands;
    }

    /** Refuses a method's columns unless there are some, and their names differ. */
    public static void checkNames(String table, List<String> names, String method) {
        if (names.isEmpty()) {
            throw new ColqlException(
                    ErrorCode.INVALID_QUERY, table, null, "expected one or more columns for " + method, null);
        }
        if (names.size() > 1 && Set.copyOf(names).size() < names.size()) {
            String detail = "expected different columns for " + method + ", got " + names + "; rename one with as";
            throw new ColqlException(ErrorCode.INVALID_QUERY, table, null, detail, null);
        }
    }
}
