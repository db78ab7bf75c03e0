package io.colql.internal.execute;

import io.colql.internal.operand.Evaluator;
import io.colql.internal.operand.Operand;
import io.colql.internal.version.Moment;
import io.colql.internal.version.Publisher;
import io.colql.internal.version.Version;
import java.util.ArrayList;
import java.util.IdentityHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/**
 * The versions that one operation reads: its own table's, and those of all tables that its operands reach. They are
 * taken together before any row is read, so that they show one moment.
 *
 * @param evaluator opens operands on the own table's version, and gives them the others
 * @param isPast whether the own table's version is an old one, since another table has no newer moment
 */
record Reading(Version version, Evaluator evaluator, boolean isPast) {
    /**
     * @param given the own table's version, if the caller has chosen it
     * @param operands passes on every operand that the operation will open
     */
    static Reading of(Scope<?> scope, @Nullable Version given, Consumer<Consumer<Operand>> operands) {
        List<Scope<?>> others = new ArrayList<>(0);
        Consumer<Object> note = table -> others.add((Scope<?>) table);
        operands.accept(operand -> operand.forEachTable(note));
        if (others.isEmpty()) {
            Version version = given == null ? scope.version() : given;
            return new Reading(version, new Evaluator(version.store()), false);
        }

        Map<Object, Scope<?>> views = new IdentityHashMap<>();
        others.forEach(other -> views.put(other, scope.view(other)));
        views.put(scope, scope);
        Moment moment = Moment.of(views.values().stream()
                .map(Scope::publisher)
                .filter(Objects::nonNull)
                .distinct()
                .toList());
        Map<Object, Version> versions = new IdentityHashMap<>();
        views.forEach((table, view) -> {
            Publisher publisher = view.publisher();
            versions.put(
                    table,
                    given != null && isSame(view, scope)
                            ? given
                            : publisher == null ? view.version() : moment.versionOf(publisher));
        });
        Version own = Objects.requireNonNull(versions.get(scope));
        Publisher publisher = scope.publisher();
        return new Reading(own, Evaluator.across(own.store(), versions), publisher != null && moment.isPast(publisher));
    }

    @SuppressWarnings("ReferenceEquality")
    private static boolean isSame(Scope<?> left, Scope<?> right) {
        return left == right;
    }
}
