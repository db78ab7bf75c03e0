package io.colql.internal.filter;

import io.colql.internal.storage.BytesPredicate;
import io.colql.internal.storage.Elements;
import io.colql.internal.type.CollectionCodec;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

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

    /** Returns the test that both pass, or null if no one test says that. */
    @Nullable
    ElementTest both(ElementTest other) {
        return needsEach() && other.needsEach()
                ? new ElementTest(
                        Need.ALL,
                        new ArrayList<>(Stream.concat(elements.stream(), other.elements.stream())
                                .toList()))
                : null;
    }

    private boolean needsEach() {
        return need == Need.ALL || (need == Need.ANY && elements.size() == 1);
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
        for (int i = 0; i < elements.size(); i++) {
            if (has(bytes, from, to, elements.get(i)) != all) {
                return !all;
            }
        }
        return all;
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
            for (int low = 0, high = elements.size(); low < high; ) {
                int middle = (low + high) >>> 1;
                byte[] wanted = elements.get(middle);
                int order = Arrays.compareUnsigned(
                        bytes, Elements.start(bytes, at), Elements.end(bytes, at), wanted, 0, wanted.length);
                if (order == 0) {
                    return true;
                }
                if (order < 0) {
                    high = middle;
                } else {
                    low = middle + 1;
                }
            }
        }
        return false;
    }
}
