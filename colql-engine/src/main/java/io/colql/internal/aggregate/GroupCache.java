package io.colql.internal.aggregate;

import io.colql.internal.compute.Numbers;
import io.colql.internal.util.Tuning;
import it.unimi.dsi.fastutil.HashCommon;
import it.unimi.dsi.fastutil.ints.IntArrays;
import it.unimi.dsi.fastutil.longs.LongArrays;

/**
 * One thread's cache of the {@link SharedNumbers}, in which a look-up reads one line and takes no lock.
 *
 * <p>A key's words are mixed into one. The high bits of that pick a pair of entries, and an entry has the other bits above
 * its group plus one. So an entry's difference from those bits tells the group if it is the key's, and is otherwise far
 * larger, or 0 if the entry is empty.
 */
final class GroupCache {
    /** With so many pairs for each group, no more than three keys in a hundred find their pair taken. */
    private static final int PAIRS_A_GROUP = 2;

    /** Odd, so that multiplying by it loses nothing. Keys that it fails to spread only miss the cache. */
    static final long GOLDEN_RATIO = 0x9E37_79B9_7F4A_7C15L;

    private final SharedNumbers numbers;
    private long[] entries = LongArrays.EMPTY_ARRAY;
    private int pairBits;

    private long[] mixed = LongArrays.EMPTY_ARRAY;
    private long[] differences = LongArrays.EMPTY_ARRAY;
    private int[] missed = IntArrays.EMPTY_ARRAY;
    private final long[][] missedWords;
    private int[] missedGroups = IntArrays.EMPTY_ARRAY;

    GroupCache(SharedNumbers numbers) {
        this.numbers = numbers;
        this.missedWords = new long[numbers.known().keys().length][0];
    }

    /** Returns a number that those of all groups so far are below. */
    int limit() {
        return numbers.known().size();
    }

    /** Writes the group of each of {@code count} packed keys, which it may change. New ones are numbered in order. */
    void assign(long[][] words, int count, int[] out) {
        if (limit() > 0 && limit() < Tuning.MOST_DIRECT_GROUPS) {
            makeRoom();
            long[] keys = mix(words, count);
            int misses = lookUp(keys, count, out);
            if (hitsAreRight(words, count, misses, out)) {
                fetch(words, keys, misses, out);
                return;
            }
        }
        numbers.assign(words, count, out);
    }

    private void makeRoom() {
        int pairs = HashCommon.nextPowerOfTwo(Math.min(PAIRS_A_GROUP * limit(), Tuning.MOST_DIRECT_GROUPS));
        if (2 * pairs > entries.length) {
            // A small table may as well be very sparse.
            pairs = pairs < 1 << 10 ? 8 * pairs : pairs;
            pairBits = Integer.numberOfTrailingZeros(pairs);
            entries = new long[2 * pairs];
        }
    }

    private long[] mix(long[][] words, int count) {
        long[] keys = words[0];
        for (int word = 1; word < words.length; word++) {
            mixed = LongArrays.grow(mixed, count, 0);
            long[] out = mixed;
            long[] next = words[word];
            for (int i = 0; i < count; i++) {
                out[i] = keys[i] * GOLDEN_RATIO + next[i];
            }
            keys = out;
        }
        return keys;
    }

    /**
     * Writes the groups that it has, and lists and counts the positions of the other keys. The first loop does so little
     * that its cache misses overlap, and no loop has an unpredictable branch.
     */
    private int lookUp(long[] keys, int count, int[] out) {
        missed = IntArrays.grow(missed, count, 0);
        differences = LongArrays.grow(differences, count, 0);
        long[] found = differences;
        int[] positions = missed;
        long[] table = entries;
        int bits = pairBits;
        for (int i = 0; i < count; i++) {
            long hash = keys[i] * GOLDEN_RATIO;
            found[i] = table[homeOf(hash, bits) & (table.length - 1)] ^ hash << bits;
        }
        int strays = 0;
        for (int i = 0; i < count; i++) {
            out[i] = (int) found[i] - 1;
            positions[strays] = i;
            strays += isMiss(found[i], bits);
        }
        int misses = 0;
        for (int next = 0; next < strays; next++) {
            int i = positions[next];
            long hash = keys[i] * GOLDEN_RATIO;
            long difference = table[homeOf(hash, bits) ^ 1] ^ hash << bits;
            out[i] = (int) difference - 1;
            positions[misses] = i;
            misses += isMiss(difference, bits);
        }
        return misses;
    }

    /** Returns the entry of its pair that a key takes if it can. */
    private static int homeOf(long hash, int pairBits) {
        return (int) (hash >>> (Long.SIZE - 1 - pairBits));
    }

    private static int isMiss(long difference, int pairBits) {
        return Numbers.isNotZero(((difference - 1) | difference) >>> pairBits);
    }

    private void fetch(long[][] words, long[] keys, int misses, int[] out) {
        if (misses == 0) {
            return;
        }
        for (int word = 0; word < words.length; word++) {
            missedWords[word] = LongArrays.grow(missedWords[word], misses, 0);
            for (int next = 0; next < misses; next++) {
                missedWords[word][next] = words[word][missed[next]];
            }
        }
        missedGroups = IntArrays.grow(missedGroups, misses, 0);
        numbers.assign(missedWords, misses, missedGroups);
        for (int next = 0; next < misses; next++) {
            out[missed[next]] = missedGroups[next];
            remember(keys[missed[next]], missedGroups[next]);
        }
    }

    private void remember(long key, int group) {
        long hash = key * GOLDEN_RATIO;
        int home = homeOf(hash, pairBits);
        long entry = hash << pairBits | (group + 1);
        if (group + 1 < 1 << pairBits && entries[home] != entry && entries[home ^ 1] != entry) {
            entries[entries[home] == 0 || entries[home ^ 1] != 0 ? home : home ^ 1] = entry;
        }
    }

    /** Returns false if a key was taken for another with the same mix. Those differ in a word after the first. */
    private boolean hitsAreRight(long[][] words, int count, int misses, int[] groups) {
        int wrong = 0;
        for (int word = 1; word < words.length; word++) {
            long[] known = numbers.known().keys()[word];
            long[] sought = words[word];
            // The misses are given any group, and what they then add is taken off, so that the long loop need not skip
            // them.
            for (int next = 0; next < misses; next++) {
                groups[missed[next]] = 0;
                wrong -= Numbers.isNotZero(known[0] ^ sought[missed[next]]);
            }
            for (int i = 0; i < count; i++) {
                wrong += Numbers.isNotZero(known[groups[i]] ^ sought[i]);
            }
        }
        return wrong == 0;
    }
}
