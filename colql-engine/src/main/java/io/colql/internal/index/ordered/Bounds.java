package io.colql.internal.index.ordered;

import io.colql.internal.filter.CellFilter;
import io.colql.internal.filter.ComparisonKind;
import io.colql.internal.filter.Filter;
import io.colql.internal.filter.OperandFilter;
import io.colql.internal.filter.TextFilter;
import io.colql.internal.index.IndexKey;
import io.colql.internal.sort.Collation;
import io.colql.internal.storage.CellSet;
import it.unimi.dsi.fastutil.ints.IntArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** What a filter lets through of one part of a key, as ranges of its values. */
interface Bounds {
    /** Returns the bounds that some conjuncts set on a part, or null if they set none that its order can use. */
    static @Nullable Bounds of(IndexKey.Part part, List<Filter> conjuncts) {
        CellFilter filter = CellFilter.on(part.column(), conjuncts);
        if (part.collation() != Collation.KEYS) {
            return TextBounds.of(part.collation(), filter, TextFilter.on(part.column(), conjuncts));
        }
        if (part.column().type().elementType() != null) {
            return ElementBounds.of(filter, TextFilter.on(part.column(), conjuncts));
        }
        return filter == null ? null : new CellBounds(filter);
    }

    OperandFilter filter();

    /** Returns the kind of comparison that they amount to in this part's order. */
    ComparisonKind kind();

    /** Returns whether they let through no more than the filter does. */
    boolean isExact();

    boolean matchesNull();

    /** Returns whether the entries of its ranges are different rows. */
    default boolean isDisjoint() {
        return true;
    }

    /** Returns the number of ranges, or for {@code EQUALITY} and {@code eachValue}, of values. */
    long count(boolean eachValue);

    /** Returns a set that has the lead of each value within them. */
    CellSet leads();

    /**
     * Adds where the entries within each range start and end, in order.
     *
     * @param from the start of entries that agree on the earlier parts, and are not null in this one
     * @param eachValue whether each value of an {@code EQUALITY} must have a range of its own
     */
    void addPositions(Build build, int part, int from, int to, boolean eachValue, IntArrayList out);

    /** Returns where the first of those ranges starts and where the last ends, without searching for the others. */
    int[] spanIn(Build build, int part, int from, int to);
}
