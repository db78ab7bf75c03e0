package io.colql.internal.filter;

import io.colql.ColumnType;
import io.colql.internal.operand.Operand;
import java.util.ArrayList;
import java.util.List;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/** Takes conditions apart, so that a planner can test some of their parts in another table. */
public final class Criteria {
    private Criteria() {}

    /** Returns the criteria that must all hold for one to. */
    public static List<Criterion> conjunctsOf(Criterion criterion) {
        return criterion instanceof Combination both && both.all() ? both.parts() : List.of(criterion);
    }

    /** Returns the operand of which a criterion asks just that it be true, or null if it is no such test. */
    public static @Nullable Operand requiredTrue(Criterion criterion) {
        return criterion instanceof CellCriterion test
                        && test.operand.type().kind() == ColumnType.Kind.BOOLEAN
                        && !test.matchesNull
                        && test.cells.contains(1)
                        && !test.cells.contains(0)
                ? test.operand
                : null;
    }

    /**
     * Returns the most that a criterion implies of other operands, or null if that is nothing. A comparison that null
     * passes implies nothing, since an operand may be null for want of its counterpart.
     *
     * @param counterpart gives the operand that has the same values as one which is not null, or null if none has
     */
    public static @Nullable Criterion implied(Criterion criterion, Function<Operand, @Nullable Operand> counterpart) {
        if (criterion instanceof Combination combination) {
            List<Criterion> parts = new ArrayList<>();
            for (Criterion part : combination.parts()) {
                Criterion moved = implied(part, counterpart);
                if (moved != null) {
                    parts.add(moved);
                } else if (!combination.all()) {
                    return null;
                }
            }
            return parts.isEmpty() ? null : Combination.of(combination.all(), parts);
        }
        if (criterion instanceof CellCriterion test && !test.matchesNull) {
            Operand moved = counterpart.apply(test.operand);
            return moved == null ? null : new CellCriterion(moved, test.cells, false, test.kind, test.label);
        }
        if (criterion instanceof TextCriterion test && !test.matchesNull()) {
            Operand moved = counterpart.apply(test.operand());
            return moved == null ? null : new TextCriterion(moved, test.matcher(), false, test.label());
        }
        if (criterion instanceof ValueCriterion test) {
            Operand moved = counterpart.apply(test.operand());
            return moved == null ? null : new ValueCriterion(moved, test.values(), test.excludes(), test.label());
        }
        return null;
    }

    /** Returns whether what a criterion {@linkplain #implied implies} says as much as it does itself. */
    public static boolean movesWhole(Criterion criterion, Function<Operand, @Nullable Operand> counterpart) {
        return criterion instanceof Combination combination
                ? !combination.parts().isEmpty()
                        && combination.parts().stream().allMatch(part -> movesWhole(part, counterpart))
                : implied(criterion, counterpart) != null;
    }
}
