package io.colql.internal.filter;

import io.colql.internal.filter.ByteScreen.Probe;
import io.colql.internal.storage.BytesPredicate;
import io.colql.internal.util.CaseFolding;
import java.nio.charset.StandardCharsets;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/**
 * Finds a text inside values, many values at a time. Whatever it can neither rule out nor confirm goes to the plain test.
 *
 * <p>If case is ignored, a letter has several spellings in UTF-8. Most are equally long, so a screen finds them by the bits that
 * they share. A few, such as the Kelvin sign for a k, would shift the bytes behind them, and a value that has one of those is
 * tested plainly.
 */
final class TextSearch implements BytesPredicate {
    /** A needle of up to so many bytes may be compared at each position. For a longer one that takes quadratic time. */
    static final int SHORT_BYTES = 64;

    private static final BytesPredicate ANY = (bytes, from, to) -> true;

    private final BytesPredicate plain;
    private final int[] points;
    private final boolean ignoresCase;
    private final @Nullable BytesPredicate startsWith;

    /** Made on first need, since a few values are tested one by one. Threads may race to do so, as it is immutable. */
    private @Nullable Screens screens;

    /** The screen for the needle, and those for its letters' spellings of another length. */
    private record Screens(ByteScreen needle, List<ByteScreen> shifting) {}

    /**
     * Takes the plain test, and a text that is not empty and that any value which passes has.
     *
     * @param startsWith the test of whether bytes begin with that text, if having it is all that the plain test asks
     */
    TextSearch(BytesPredicate plain, String text, boolean ignoresCase, @Nullable BytesPredicate startsWith) {
        this.plain = plain;
        this.points = text.codePoints().toArray();
        this.ignoresCase = ignoresCase;
        this.startsWith = points.length <= SHORT_BYTES ? startsWith : null;
    }

    private Screens makeScreens() {
        // A letter's last byte tells the most about it.
        List<Probe> telling = new ArrayList<>();
        List<Probe> others = new ArrayList<>();
        Map<Byte, List<byte[]>> shiftingByLead = new HashMap<>();
        int offset = 0;
        for (int point : Arrays.copyOf(points, Math.min(points.length, SHORT_BYTES))) {
            int usual = ignoresCase ? CaseFolding.fold(point) : point;
            int length = utf8Of(usual).length;
            List<byte[]> alike = new ArrayList<>();
            for (int spelling : ignoresCase ? CaseFolding.foldingTo(usual) : new int[] {point}) {
                byte[] bytes = utf8Of(spelling);
                (bytes.length == length ? alike : shiftingByLead.computeIfAbsent(bytes[0], lead -> new ArrayList<>()))
                        .add(bytes);
            }
            for (int at = 0; at < length; at++) {
                (at == length - 1 ? telling : others).add(Probe.of(offset++, alike.toArray(byte[][]::new), at));
            }
        }
        if (telling.size() < 3 && !others.isEmpty()) {
            telling.add(others.get(others.size() - 1));
        }
        return new Screens(
                screenOf(telling),
                shiftingByLead.values().stream()
                        .map(spellings -> screenOf(IntStream.range(0, spellings.get(0).length)
                                .mapToObj(at -> Probe.of(at, spellings.toArray(byte[][]::new), at))
                                .toList()))
                        .toList());
    }

    private static byte[] utf8Of(int point) {
        return Character.toString(point).getBytes(StandardCharsets.UTF_8);
    }

    private static ByteScreen screenOf(List<Probe> probes) {
        return new ByteScreen(probes.get(0), probes.get(probes.size() / 2), probes.get(probes.size() - 1));
    }

    @Override
    public boolean test(byte[] bytes, int from, int to) {
        return plain.test(bytes, from, to);
    }

    @Override
    public long testAdjacent(byte[] bytes, int from, int[] ends, int first, int count, int shared) {
        Screens made = screens == null ? makeScreens() : screens;
        screens = made;
        long screened = made.needle.find(bytes, from, ends, first, count, startsWith == null ? ANY : startsWith);
        long found = startsWith == null ? 0 : screened;
        long possible = screened;
        if (!made.shifting.isEmpty() && !CaseFolding.isAscii(bytes, from, ends[first + count - 1])) {
            for (int i = 0; i < made.shifting.size(); i++) {
                possible |= made.shifting.get(i).find(bytes, from, ends, first, count, ANY);
            }
        }
        return found | plain.testAmong(possible & ~found, bytes, from, ends, first);
    }
}
