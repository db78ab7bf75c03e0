package io.colql.internal.aggregate;

import io.colql.internal.storage.Layout;
import it.unimi.dsi.fastutil.HashCommon;
import it.unimi.dsi.fastutil.ints.IntArrays;
import it.unimi.dsi.fastutil.longs.LongArrays;
import java.util.Arrays;

/** Numbers {@linkplain KeyPacker#hash hashed keys} in order of first sight. */
final class GroupNumbers {
    private static final int CACHED_TABLE = 1 << 17;
    private static final int LARGEST_TABLE = 1 << 30;

    /** By word, and then by group. */
    private final long[][] keys;

    /** Each slot has a group plus one, or 0. */
    private int[] slots = IntArrays.EMPTY_ARRAY;

    private int size;

    GroupNumbers(int words) {
        this.keys = new long[words][0];
    }

    int size() {
        return size;
    }

    /** The keys of the groups so far, which later groups leave as they are. */
    record View(long[][] keys, int size) {}

    View view() {
        return new View(keys.clone(), size);
    }

    /** Forgets all groups, and keeps its room. */
    void clear() {
        Arrays.fill(slots, 0);
        size = 0;
    }

    /** Writes the group of each of {@code count} keys from a position on. */
    void assign(long[][] words, int from, int count, int[] out) {
        for (int done = 0, step; done < count; done += step) {
            step = Math.min(count - done, Layout.PAGE_ROWS);
            makeRoom(size + step);
            if (keys.length == 1) {
                assignSingle(words[0], from, done, done + step, out);
            } else {
                assignSeveral(words, from, done, done + step, out);
            }
        }
    }

    private void assignSingle(long[] hashes, int offset, int from, int to, int[] out) {
        int[] table = slots;
        long[] known = keys[0];
        int mask = table.length - 1;
        int next = size;
        for (int i = from; i < to; i++) {
            long hash = hashes[offset + i];
            int slot = (int) hash & mask;
            int group;
            while ((group = table[slot] - 1) >= 0 && known[group] != hash) {
                slot = (slot + 1) & mask;
            }
            if (group < 0) {
                group = next++;
                known[group] = hash;
                table[slot] = next;
            }
            out[i] = group;
        }
        size = next;
    }

    private void assignSeveral(long[][] words, int offset, int from, int to, int[] out) {
        int mask = slots.length - 1;
        for (int i = from; i < to; i++) {
            int slot = (int) words[0][offset + i] & mask;
            while (slots[slot] > 0 && !has(slots[slot] - 1, words, offset + i)) {
                slot = (slot + 1) & mask;
            }
            if (slots[slot] == 0) {
                for (int word = 0; word < keys.length; word++) {
                    keys[word][size] = words[word][offset + i];
                }
                slots[slot] = ++size;
            }
            out[i] = slots[slot] - 1;
        }
    }

    private boolean has(int group, long[][] words, int position) {
        for (int word = 0; word < keys.length; word++) {
            if (keys[word][group] != words[word][position]) {
                return false;
            }
        }
        return true;
    }

    /** Keeps a table that fits the cache sparse, since each probe past the first is a branch that was guessed wrong. */
    private void makeRoom(int groups) {
        for (int word = 0; word < keys.length; word++) {
            keys[word] = LongArrays.grow(keys[word], groups, size);
        }
        long room = Math.max(2L * groups, Math.min(4L * groups, CACHED_TABLE));
        int wanted = (int) Math.min(HashCommon.nextPowerOfTwo(room), LARGEST_TABLE);
        if (wanted > slots.length) {
            slots = new int[wanted];
            for (int group = 0; group < size; group++) {
                int slot = (int) keys[0][group] & (wanted - 1);
                while (slots[slot] > 0) {
                    slot = (slot + 1) & (wanted - 1);
                }
                slots[slot] = group + 1;
            }
        }
    }
}
