package io.colql.internal.sort;

import io.colql.internal.language.Alphabet;
import io.colql.internal.storage.CellSource;
import it.unimi.dsi.fastutil.longs.Long2LongMap;
import it.unimi.dsi.fastutil.longs.Long2LongOpenHashMap;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** The order of a language. A text's digits are those of its sort key. */
public final class Alphabetical extends Collation {
    private final Alphabet alphabet;

    /** The values of a closed set, whose cells are places in this list; empty for interned text. */
    private final List<String> names;

    public Alphabetical(Alphabet alphabet, List<String> names) {
        super(null);
        this.alphabet = alphabet;
        this.names = names;
    }

    public Alphabet alphabet() {
        return alphabet;
    }

    public String text(CellSource source, long key) {
        return source.isInterned() ? source.pool().text((int) key) : names.get((int) key);
    }

    @Override
    public int compare(CellSource source, long left, long right) {
        return left == right ? 0 : alphabet.compare(text(source, left), text(source, right));
    }

    @Override
    public long digit(CellSource source, long key, int depth) {
        byte[] sortKey = alphabet.sortKey(text(source, key));
        return digitOf(sortKey, 0, sortKey.length, depth);
    }

    /** A sort key is slow to make, so rows with one value share it. */
    @Override
    public void toDigits(CellSource source, long[] keys, int from, int to, int depth) {
        Long2LongMap known = new Long2LongOpenHashMap();
        for (int i = from; i < to; i++) {
            keys[i] = known.computeIfAbsent(keys[i], (long key) -> digit(source, key, depth));
        }
    }

    @Override
    public boolean equals(@Nullable Object other) {
        return other instanceof Alphabetical that && alphabet.equals(that.alphabet) && names.equals(that.names);
    }

    @Override
    public int hashCode() {
        return alphabet.hashCode();
    }
}
