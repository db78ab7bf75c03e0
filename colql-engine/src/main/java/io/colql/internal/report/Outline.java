package io.colql.internal.report;

import io.colql.internal.filter.Criterion;
import io.colql.internal.filter.Filter;
import io.colql.internal.operand.Operand;
import io.colql.internal.row.Shape;
import java.util.AbstractList;
import java.util.BitSet;
import java.util.Collections;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Set;
import java.util.function.Supplier;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** A query's predicates and columns in words. Most listeners never look, so the lists are filled on first use. */
public record Outline(
        Shape<?> shape, Criterion criterion, Filter filter, int callbacks, Supplier<List<Operand>> others) {
    public List<String> predicates() {
        return new Lazy(() -> Stream.concat(
                        filter.conjuncts().stream().map(Filter::describe),
                        Collections.nCopies(callbacks, "callback").stream())
                .toList());
    }

    public List<String> columnsRead() {
        return new Lazy(() -> {
            BitSet columns = new BitSet();
            filter.addColumns(columns);
            others.get().forEach(operand -> operand.addColumns(columns));
            columns.set(0, callbacks > 0 ? shape.columns().size() : 0);
            return columns.stream()
                    .mapToObj(position -> shape.columns().get(position).name())
                    .toList();
        });
    }

    public List<String> computed() {
        return new Lazy(() -> {
            Set<String> names = new LinkedHashSet<>();
            criterion.forEachOperand(operand -> operand.addComputed(names));
            others.get().forEach(operand -> operand.addComputed(names));
            return List.copyOf(names);
        });
    }

    private static final class Lazy extends AbstractList<String> {
        private final Supplier<List<String>> source;
        private volatile @Nullable List<String> elements;

        Lazy(Supplier<List<String>> source) {
            this.source = source;
        }

        private List<String> elements() {
            List<String> known = elements;
            if (known == null) {
                known = source.get();
                elements = known;
            }
            return known;
        }

        @Override
        public String get(int index) {
            return elements().get(index);
        }

        @Override
        public int size() {
            return elements().size();
        }
    }
}
