package io.colql.internal.filter;

import java.util.List;
import java.util.StringJoiner;
import java.util.function.Function;

/** Words, for a plan, the comparisons that were joined into one filter. */
final class Labels {
    private static final int SHOWN = 4;

    private Labels() {}

    static <F> String join(boolean all, List<F> filters, Function<F, String> labelOf) {
        StringJoiner label = new StringJoiner(all ? " and " : " or ");
        for (int i = 0; i < Math.min(filters.size(), SHOWN + 1); i++) {
            label.add(i < SHOWN ? labelOf.apply(filters.get(i)) : "...");
        }
        return label.toString();
    }
}
