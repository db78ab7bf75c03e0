package io.colql.internal.plan;

import io.colql.IndexKind;
import io.colql.internal.compute.Formula;
import io.colql.internal.filter.Criterion;
import io.colql.internal.index.Access;
import io.colql.internal.index.Index;
import io.colql.internal.index.IndexedOperand;
import io.colql.internal.operand.Evaluator;
import io.colql.internal.operand.Operand;
import io.colql.internal.operand.SortKey;
import io.colql.internal.version.Version;
import java.util.ArrayList;
import java.util.List;

/**
 * The indexes that a query's {@linkplain IndexedOperand indexed operands} want.
 *
 * @param read those that they read
 * @param missed those that must be rebuilt first
 */
record Consulted(List<Index> read, List<Index> missed) {
    private static final Consulted NONE = new Consulted(List.of(), List.of());

    /** Gives a version's indexes to those of a query's operands that can read them. */
    static Consulted attach(Version version, Evaluator evaluator, Criterion criterion, List<SortKey> order) {
        if (!hasSearchIndex(version)) {
            return NONE;
        }
        List<Operand> operands = new ArrayList<>();
        criterion.forEachOperand(operands::add);
        order.forEach(key -> operands.add(key.operand()));
        Consulted found = new Consulted(new ArrayList<>(), new ArrayList<>());
        for (int i = 0; i < operands.size(); i++) {
            Operand operand = operands.get(i);
            if (operand instanceof Formula formula && !(operand instanceof IndexedOperand)) {
                operands.addAll(formula.inputs());
            }
            Access access =
                    operand instanceof IndexedOperand indexed ? indexed.attach(evaluator, version.indexes()) : null;
            if (access != null && access.isReady()) {
                found.read.addAll(access.indexes());
            } else if (access != null) {
                access.indexes().stream()
                        .filter(index -> !index.isFresh(version.store()))
                        .forEach(found.missed::add);
            }
        }
        return found;
    }

    private static boolean hasSearchIndex(Version version) {
        for (int i = 0; i < version.indexes().size(); i++) {
            if (version.indexes().get(i).kind() == IndexKind.SEARCH) {
                return true;
            }
        }
        return false;
    }
}
