package io.colql.internal.load;

import it.unimi.dsi.fastutil.ints.IntArrayList;
import it.unimi.dsi.fastutil.ints.IntList;
import java.text.Normalizer;
import java.util.HashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;

/** Finds names in a list: exactly, or else ignoring case, spaces and punctuation. */
public final class NameIndex {
    private final Map<String, IntList> exact = new HashMap<>();
    private final Map<String, IntList> loose = new HashMap<>();

    public NameIndex(List<String> names) {
        for (int i = 0; i < names.size(); i++) {
            exact.computeIfAbsent(names.get(i), name -> new IntArrayList(1)).add(i);
            String key = key(names.get(i));
            if (!key.isEmpty()) {
                loose.computeIfAbsent(key, name -> new IntArrayList(1)).add(i);
            }
        }
    }

    /** Returns the positions that match best. More than one means that the name is ambiguous. */
    public IntList find(String name) {
        IntList found = exact.get(name);
        return found != null ? found : loose.getOrDefault(key(name), IntList.of());
    }

    private static String key(String name) {
        // Upper case first, so that ß meets SS and both Greek sigmas meet.
        String folded = Normalizer.normalize(name, Normalizer.Form.NFKC)
                .toUpperCase(Locale.ROOT)
                .toLowerCase(Locale.ROOT);
        StringBuilder key = new StringBuilder(folded.length());
        folded.codePoints().filter(NameIndex::isSignificant).forEach(key::appendCodePoint);
        return key.toString();
    }

    private static boolean isSignificant(int codePoint) {
        return Character.isAlphabetic(codePoint) || Character.isDigit(codePoint);
    }
}
