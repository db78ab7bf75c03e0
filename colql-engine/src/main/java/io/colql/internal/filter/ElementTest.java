package io.colql.internal.filter;

import io.colql.internal.storage.BytesPredicate;
import io.colql.internal.storage.Elements;
import io.colql.internal.storage.Masks;
import io.colql.internal.type.CollectionCodec;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;

/** Tests a collection, where it lies, for having some elements or for being empty. */
public final class ElementTest implements BytesPredicate {
    /** What is asked of the elements. */
    public enum Need {
        ANY,
        ALL,
        EMPTY
    }

    /** So few elements are quicker to try than to look up. */
    private static final int FEW = 4;

    /** Of many that must all be there, so many are tried first, which rules out most values. */
    private static final int TRIED = 16;

    private final Need need;
    private final List<byte[]> elements;

    /** Takes over the list. */
    ElementTest(Need need, List<byte[]> elements) {
        CollectionCodec.sortDistinct(elements);
        this.need = need == Need.ALL && elements.size() == 1 ? Need.ANY : need;
        this.elements = elements;
    }

    public Need need() {
        return need;
    }

    /** Returns the different elements that are looked for. */
    public List<byte[]> elements() {
        return elements;
    }

    /** Returns the tests of an {@code and} or an {@code or}, with those of elements merged, so that few passes do. */
    static List<BytesPredicate> merge(boolean all, List<BytesPredicate> tests) {
        // Lacking each of some elements is not having any, and lacking any is not having all.
        Need plainNeed = all ? Need.ALL : Need.ANY;
        Need negatedNeed = all ? Need.ANY : Need.ALL;
        List<ElementTest> plain = new ArrayList<>();
        List<ElementTest> negated = new ArrayList<>();
        List<BytesPredicate> merged = new ArrayList<>();
        for (BytesPredicate test : tests) {
            if (test instanceof ElementTest has && has.needs(plainNeed)) {
                plain.add(has);
            } else if (test instanceof NegatedTest not
                    && not.opposite() instanceof ElementTest has
                    && has.needs(negatedNeed)) {
                negated.add(has);
            } else {
                merged.add(test);
            }
        }
        if (!plain.isEmpty()) {
            merged.add(0, join(plainNeed, plain));
        }
        if (!negated.isEmpty()) {
            merged.add(new NegatedTest(join(negatedNeed, negated)));
        }
        return merged;
    }

    private static ElementTest join(Need need, List<ElementTest> tests) {
        List<byte[]> elements = new ArrayList<>();
        tests.forEach(test -> elements.addAll(test.elements));
        return new ElementTest(need, elements);
    }

    /** Of one element, any and all are the same. */
    private boolean needs(Need asked) {
        return need == asked || (need == Need.ANY && elements.size() == 1);
    }

    @Override
    public boolean test(byte[] bytes, int from, int to) {
        if (need == Need.EMPTY) {
            return from == to;
        }
        boolean all = need == Need.ALL;
        if (!all && elements.size() > FEW) {
            return hasAnyOfMany(bytes, from, to);
        }
        for (int i = 0; i < Math.min(elements.size(), TRIED); i++) {
            if (has(bytes, from, to, elements.get(i)) != all) {
                return !all;
            }
        }
        return all && (elements.size() <= TRIED || hasAllOfMany(bytes, from, to));
    }

    private static boolean has(byte[] bytes, int from, int to, byte[] wanted) {
        for (int at = from, end; at < to; at = end) {
            end = Elements.end(bytes, at);
            // Elements often begin alike, and seldom end so.
            boolean likely = wanted.length == 0 || bytes[end - 1] == wanted[wanted.length - 1];
            if (likely && Arrays.equals(bytes, Elements.start(bytes, at), end, wanted, 0, wanted.length)) {
                return true;
            }
        }
        return false;
    }

    private boolean hasAnyOfMany(byte[] bytes, int from, int to) {
        for (int at = from; at < to; at = Elements.end(bytes, at)) {
            if (indexOf(bytes, at) >= 0) {
                return true;
            }
        }
        return false;
    }

    private boolean hasAllOfMany(byte[] bytes, int from, int to) {
        // Each element takes at least a byte.
        if (to - from < elements.size()) {
            return false;
        }
        long[] found = Masks.withCapacity(elements.size());
        for (int at = from; at < to; at = Elements.end(bytes, at)) {
            int index = indexOf(bytes, at);
            if (index >= 0) {
                Masks.set(found, index);
            }
        }
        return Masks.count(found) == elements.size();
    }

    /** Returns which of the elements looked for is at a position, or -1. */
    private int indexOf(byte[] bytes, int at) {
        for (int low = 0, high = elements.size(); low < high; ) {
            int middle = (low + high) >>> 1;
            byte[] wanted = elements.get(middle);
            int order = Arrays.compareUnsigned(
                    bytes, Elements.start(bytes, at), Elements.end(bytes, at), wanted, 0, wanted.length);
            if (order == 0) {
                return middle;
            }
            if (order < 0) {
                high = middle;
            } else {
                low = middle + 1;
            }
        }
        return -1;
    }
}
