package io.colql.internal.filter;

import io.colql.internal.expression.Operator;
import io.colql.internal.language.Alphabet;
import io.colql.internal.storage.BytesPredicate;
import io.colql.internal.storage.CellSet;
import java.nio.charset.StandardCharsets;
import java.util.List;
import java.util.stream.IntStream;

/** That a text comes before or after another in a language's order. */
record AlphabeticalBound(Alphabet alphabet, Operator operator, String bound) implements BytesPredicate {
    @Override
    public boolean test(byte[] bytes, int from, int to) {
        return test(new String(bytes, from, to - from, StandardCharsets.UTF_8));
    }

    boolean test(String text) {
        int order = alphabet.compare(text, bound);
        return switch (operator) {
            case GT -> order > 0;
            case GTE -> order >= 0;
            case LT -> order < 0;
            default -> order <= 0;
        };
    }

    /** Returns the sort keys that pass. */
    TextInterval interval() {
        return ((TextRange) TextMatchers.comparing(operator, List.of(alphabet.sortKey(bound)), false)).interval;
    }

    /** Returns the codes of a closed set that pass. */
    CellSet among(List<String> names) {
        CellSet.Builder codes = new CellSet.Builder();
        IntStream.range(0, names.size())
                .filter(code -> test(names.get(code)))
                .forEach(code -> codes.add(CellSet.range(code, code)));
        return codes.build();
    }
}
