package io.colql.internal.execute;

import io.colql.internal.operand.Evaluator;
import io.colql.internal.operand.Operand;
import io.colql.internal.plan.Plan;
import io.colql.internal.version.Moment;
import io.colql.internal.version.Publisher;
import io.colql.internal.version.Version;
import java.util.ArrayList;
import java.util.IdentityHashMap;
import java.util.List;
import java.util.Objects;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/**
 * The versions that one operation reads: its own table's, and those of all tables that its operands reach. They are
 * taken together before any row is read, so that they show one moment.
 *
 * @param evaluator opens operands on the own table's version, and gives them the others
 * @param isCurrent whether it reads the own table's newest version, from outside a write, and so may ask for rebuilds
 */
record Reading(Version version, Evaluator evaluator, boolean isCurrent) {
    /**
     * @param given the own table's version, if the caller has chosen it
     * @param operands those that the operation will open beside the query's own
     */
    static Reading of(Scope<?> scope, @Nullable Version given, QuerySpec<?> spec, List<Operand> operands) {
        List<Scope<?>> others = new ArrayList<>(0);
        Consumer<Object> note = table -> others.add((Scope<?>) table);
        spec.forEachOperand(operand -> operand.forEachTable(note));
        operands.forEach(operand -> operand.forEachTable(note));
        if (others.isEmpty()) {
            Version version = (given == null ? scope.version() : given).readable();
            return new Reading(version, new Evaluator(version.store()), scope.mayAskForRebuilds());
        }

        IdentityHashMap<Object, Scope<?>> views = new IdentityHashMap<>();
        others.forEach(other -> views.put(other, scope.view(other)));
        views.put(scope, scope);
        Moment moment = Moment.of(views.values().stream()
                .map(Scope::publisher)
                .filter(Objects::nonNull)
                .distinct()
                .toList());
        IdentityHashMap<Object, Version> versions = new IdentityHashMap<>();
        views.forEach((table, view) -> {
            Publisher publisher = view.publisher();
            versions.put(
                    table,
                    given != null && isSame(view, scope)
                            ? given
                            : publisher == null ? view.version() : moment.versionOf(publisher));
        });
        versions.values().forEach(Version::readable);
        Version own = Objects.requireNonNull(versions.get(scope));
        Publisher publisher = scope.publisher();
        // The own version is an old one if another table has no newer moment.
        boolean isPast = publisher != null && moment.isPast(publisher);
        return new Reading(own, Evaluator.across(own.store(), versions), !isPast && scope.mayAskForRebuilds());
    }

    Plan plan(QuerySpec<?> spec, boolean countOnly) {
        return spec.plan(version, evaluator, countOnly);
    }

    @SuppressWarnings("ReferenceEquality")
    private static boolean isSame(Scope<?> left, Scope<?> right) {
        return left == right;
    }
}
