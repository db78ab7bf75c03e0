package io.colql.internal.filter;

import io.colql.internal.operand.Evaluator;
import io.colql.internal.operand.Operand;
import io.colql.internal.storage.CellSet;
import io.colql.internal.storage.CellSource;
import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** That an operand's cell is in a set or, if asked for, null. */
public final class CellCriterion implements Criterion {
    final Operand operand;
    final CellSet cells;
    final boolean matchesNull;
    final ComparisonKind kind;
    final String label;

    /** Made on first need. Threads may race to do so, which is harmless since it is immutable. */
    private @Nullable CellProbe probe;

    public CellCriterion(Operand operand, CellSet cells, boolean matchesNull, ComparisonKind kind, String label) {
        this.operand = operand;
        this.cells = cells;
        this.matchesNull = matchesNull;
        this.kind = kind;
        this.label = label;
    }

    public static CellCriterion notNull(Operand operand, String label) {
        return new CellCriterion(operand, CellSet.ALL, false, ComparisonKind.OTHER, label);
    }

    /** Returns the criterion for being, or not being, one of a list of values. */
    static CellCriterion among(Operand operand, CellSet values, boolean excludes, String label) {
        return new CellCriterion(
                operand,
                excludes ? values.complement() : values,
                false,
                excludes ? ComparisonKind.OTHER : ComparisonKind.EQUALITY,
                label);
    }

    /** Joins criteria on one operand, so that two bounds are planned as the one narrow range that they are. */
    static CellCriterion join(boolean all, List<CellCriterion> criteria) {
        CellCriterion first = criteria.get(0);
        List<CellSet> sets = new ArrayList<>(criteria.size());
        boolean matchesNull = all;
        ComparisonKind kind = first.kind;
        for (CellCriterion criterion : criteria) {
            sets.add(criterion.cells);
            matchesNull = all ? matchesNull && criterion.matchesNull : matchesNull || criterion.matchesNull;
            kind = all == (criterion.kind.compareTo(kind) < 0) ? criterion.kind : kind;
        }
        CellSet cells = all ? CellSet.intersection(sets) : CellSet.union(sets);
        return new CellCriterion(
                first.operand, cells, matchesNull, kind, Labels.join(all, criteria, criterion -> criterion.label));
    }

    CellProbe probe() {
        CellProbe made = probe;
        if (made == null) {
            made = CellProbe.of(cells);
            probe = made;
        }
        return made;
    }

    @Override
    public CellFilter resolve(Evaluator evaluator) {
        return on(evaluator.cellsOf(operand));
    }

    /** Returns the filter for cells of the operand that are open already. */
    public CellFilter on(CellSource source) {
        return new CellFilter(this, source);
    }
}
