package io.colql.internal.expression;

import io.colql.internal.util.Arguments;
import io.colql.internal.util.Limits;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Deque;
import java.util.List;
import java.util.Objects;
import java.util.StringJoiner;
import java.util.function.UnaryOperator;
import org.jspecify.annotations.Nullable;

/**
 * A condition's tree. Combining or negating one takes constant time, so a chain of {@code or}s is as deep as it is
 * long; {@link Junction#flatten} walks such a chain without recursion.
 */
public sealed interface Expression {
    /** About what a literal takes until it is bound: its object, and its place in the arrays that are sorted. */
    int LITERAL_BYTES = 80;

    static Expression compare(Term term, Operator operator, Iterable<?> literals) {
        List<@Nullable Object> copy = new ArrayList<>();
        for (Object literal : Arguments.present(literals, "values")) {
            Limits.checkHeap((long) LITERAL_BYTES * copy.size(), "list of values", null);
            copy.add(literal);
        }
        return new Comparison(term, operator, copy, false);
    }

    /** Returns a comparison that takes over the array. */
    static Expression compare(Term term, Operator operator, @Nullable Object[] literals) {
        return new Comparison(term, operator, Arrays.asList(literals), false);
    }

    static Expression all(List<Expression> parts) {
        return Junction.of(true, parts);
    }

    static Expression any(List<Expression> parts) {
        return Junction.of(false, parts);
    }

    Expression negate();

    /** A test of one operand. Its literals are checked only when it meets a table, and may be other terms. */
    record Comparison(Term term, Operator operator, List<@Nullable Object> literals, boolean negated)
            implements Expression {
        @Override
        public Expression negate() {
            return new Comparison(term, operator, literals, !negated);
        }

        public String label() {
            return negated ? "not " + operator.label() : operator.label();
        }

        /** Returns the label, with the name of each literal that is a term in the place of its question mark. */
        public String labelWithTerms() {
            if (!comparesTerms()) {
                return label();
            }
            List<String> names = literals.stream()
                    .map(literal -> literal instanceof Term other ? other.name() : "?")
                    .toList();
            return (negated ? "not " : "") + operator.method() + " " + String.join(" and ", names);
        }

        /** Returns whether it compares its operand with another in the same row. */
        public boolean comparesTerms() {
            return operator.compareTo(Operator.BETWEEN) <= 0
                    && (literals.get(0) instanceof Term || literals.get(literals.size() - 1) instanceof Term);
        }

        public Comparison withLiterals(UnaryOperator<@Nullable Object> conversion) {
            List<@Nullable Object> converted = new ArrayList<>(literals);
            converted.replaceAll(conversion);
            return new Comparison(term, operator, converted, negated);
        }

        @Override
        public String toString() {
            return term.name() + " " + labelWithTerms();
        }
    }

    /**
     * An {@code and} or an {@code or}. De Morgan's laws hold in SQL's logic too, so negating one flips its kind and
     * leaves a note to negate its parts.
     *
     * @param all whether it is an {@code and}
     * @param partsNegated whether each part stands for its negation
     * @param depth how often the kind alternates below it
     * @param width the comparisons and empty junctions below it
     */
    record Junction(boolean all, List<Expression> parts, boolean partsNegated, int depth, int width)
            implements Expression {
        static Junction of(boolean all, List<Expression> parts) {
            int depth = 1;
            long width = parts.isEmpty() ? 1 : 0;
            for (Expression part : parts) {
                if (part instanceof Junction junction) {
                    depth = Math.max(depth, junction.depth + (junction.all == all ? 0 : 1));
                    width += junction.width;
                } else {
                    width++;
                }
            }
            Limits.check(depth, Limits.CONDITION_DEPTH, "alternations of and and or in a condition", null);
            Limits.check(width, Limits.CONDITION_WIDTH, "comparisons in a condition", null);
            return new Junction(all, parts, false, depth, (int) width);
        }

        @Override
        public Expression negate() {
            return new Junction(!all, parts, !partsNegated, depth, width);
        }

        /** Returns the parts in order, with negation applied and junctions of the same kind opened up. */
        public List<Expression> flatten() {
            List<Expression> flat = new ArrayList<>();
            Deque<Expression> pending = new ArrayDeque<>();
            pending.push(this);
            while (!pending.isEmpty()) {
                Expression next = pending.pop();
                if (next instanceof Junction junction && junction.all == all) {
                    for (int i = junction.parts.size() - 1; i >= 0; i--) {
                        Expression part = junction.parts.get(i);
                        pending.push(junction.partsNegated ? part.negate() : part);
                    }
                } else {
                    flat.add(next);
                }
            }
            return flat;
        }

        /** Compares the flattened parts, since a chain is too deep to recurse into. */
        @Override
        public boolean equals(@Nullable Object other) {
            return other == this
                    || (other instanceof Junction that
                            && all == that.all
                            && flatten().equals(that.flatten()));
        }

        @Override
        public int hashCode() {
            return Objects.hash(all, flatten());
        }

        @Override
        public String toString() {
            StringJoiner text =
                    new StringJoiner(all ? " and " : " or ", "(", ")").setEmptyValue(all ? "always" : "never");
            flatten().forEach(part -> text.add(part.toString()));
            return text.toString();
        }
    }
}
