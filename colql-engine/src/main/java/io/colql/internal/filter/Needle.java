package io.colql.internal.filter;

import io.colql.internal.storage.BytesPredicate;
import io.colql.internal.util.CaseFolding;
import java.nio.charset.StandardCharsets;
import java.util.stream.IntStream;

/** Finds a text inside a value in linear time, by Knuth, Morris and Pratt's method, which never reads a byte twice. */
final class Needle implements BytesPredicate {
    /** Its bytes or, if case is ignored, its folded code points. */
    private final int[] units;

    private final boolean ignoresCase;

    /** For each number of matched units, how many of the last of them also begin the needle. */
    private final int[] overlaps;

    Needle(String text, boolean ignoresCase) {
        byte[] bytes = text.getBytes(StandardCharsets.UTF_8);
        this.units = (ignoresCase
                        ? text.codePoints().map(CaseFolding::fold)
                        : IntStream.range(0, bytes.length).map(at -> bytes[at]))
                .toArray();
        this.ignoresCase = ignoresCase;
        this.overlaps = new int[units.length];
        for (int matched = 2; matched < units.length; matched++) {
            overlaps[matched] = extend(overlaps[matched - 1], units[matched - 1]);
        }
    }

    /** Returns how many units match once another has been read. */
    private int extend(int matched, int unit) {
        while (matched > 0 && units[matched] != unit) {
            matched = overlaps[matched];
        }
        return units[matched] == unit ? matched + 1 : 0;
    }

    @Override
    public boolean test(byte[] bytes, int from, int to) {
        return endOfFirst(bytes, from, to) >= 0;
    }

    /** Returns where its first occurrence ends, or -1. */
    int endOfFirst(byte[] bytes, int from, int to) {
        int at = from;
        for (int matched = 0; matched < units.length; ) {
            int last = to - (units.length - matched);
            at = matched == 0 ? nextStart(bytes, at, last) : at;
            if (at > last) {
                return -1;
            }
            matched = extend(matched, ignoresCase ? CaseFolding.foldedAt(bytes, at) : bytes[at]);
            at += ignoresCase ? CaseFolding.lengthOf(bytes[at]) : 1;
        }
        return at;
    }

    /** Skips the ASCII that cannot begin a match in either case. */
    private int nextStart(byte[] bytes, int at, int last) {
        int first = units[0] | 0x20;
        while (at <= last && bytes[at] >= 0 && (bytes[at] | 0x20) != first) {
            at++;
        }
        return at;
    }
}
