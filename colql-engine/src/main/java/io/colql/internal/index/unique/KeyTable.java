package io.colql.internal.index.unique;

import io.colql.internal.index.IndexKey;
import io.colql.internal.storage.Journaled;
import io.colql.internal.storage.Prefetch;
import io.colql.internal.storage.Scratch;
import io.colql.internal.storage.Store;
import io.colql.internal.util.Hashing;
import io.colql.internal.util.HeapSize;
import it.unimi.dsi.fastutil.longs.LongArrayList;
import it.unimi.dsi.fastutil.longs.LongArrays;
import java.lang.invoke.MethodHandles;
import java.lang.invoke.VarHandle;
import java.util.Arrays;
import org.jspecify.annotations.Nullable;

/**
 * The hash table behind a unique index, shared by versions: readers probe it while the writer adds to it.
 *
 * <p>A slot holds half of a key's hash and a reference to a row. Entries are only added, and a reader checks a row
 * against its own store, so an entry that is too old or too new for it does no harm. When a key comes back for another
 * row, its slot gets a <b>link</b> that leads on to the earlier entry, so a hot key never lengthens a probe. Of a key's
 * links, the newest that a version knows is the only one that can be right for it, so a lookup stops there.
 */
final class KeyTable implements Journaled {
    private static final VarHandle SLOTS = MethodHandles.arrayElementVarHandle(long[].class);
    private static final long TAG = 0xFFFF_FFFF_0000_0000L;

    /** The tag, then a reference: a row id plus one, or the complement of a link's number. */
    private final long[] slots;
    /** Each link has a word with its row and the reference that it replaced, and then its tuple. */
    private volatile long[] links = LongArrays.EMPTY_ARRAY;

    private final IndexKey key;
    private int linkCount;
    private int filled;
    /** No tuple that was ever added folds to more. Only the writer uses it. */
    private long highestKey = Long.MIN_VALUE;

    private boolean published;
    /** Each slot written since the last commit and what it held, once readers can see this table. */
    private @Nullable LongArrayList journal;

    KeyTable(IndexKey key, int keys) {
        this.key = key;
        this.slots = new long[(int) Math.min(Math.max(16, 2L * keys), Integer.MAX_VALUE - 8)];
    }

    /** Returns one number for a tuple, which seldom is that of another. It counts up as the last part does. */
    static long fold(long[] tuple) {
        long folded = tuple[0];
        for (int part = 1; part < tuple.length; part++) {
            folded = Hashing.of(folded) + tuple[part];
        }
        return folded;
    }

    int linkCount() {
        return linkCount;
    }

    /** Returns how full the table would be with more entries. */
    double loadWith(long additions) {
        return (double) (additions + filled + linkCount) / slots.length;
    }

    /** Returns the live row of the store that has this key, or -1, heeding only the first {@code knownLinks}. */
    int find(Store store, long[] tuple, int knownLinks) {
        long hash = Hashing.of(fold(tuple));
        for (int slot = Hashing.slot(hash, slots.length); ; slot = next(slot)) {
            long entry = (long) SLOTS.getAcquire(slots, slot);
            if (entry == 0) {
                return -1;
            }
            if (hasTag(entry, hash)) {
                return holder(store, tuple, (int) entry, knownLinks);
            }
        }
    }

    /** Finds a row for the writer, who knows all links. */
    int findNewest(Store store, long[] tuple) {
        return mayHold(fold(tuple)) ? find(store, tuple, linkCount) : -1;
    }

    /** Returns false if a folded tuple is above all that were ever added. */
    boolean mayHold(long folded) {
        return folded <= highestKey;
    }

    /** Touches the slots of folded tuples about to be added. These cache misses overlap, where those of the adds would not. */
    void prefetch(long[] keys, int from, int to) {
        int[] homes = Scratch.offsets();
        for (int i = from; i < to; i++) {
            homes[i] = Hashing.slot(Hashing.of(keys[i]), slots.length);
        }
        Prefetch.elements(slots, homes, from, to);
    }

    /** Enters a row under its key, unless another row holds that key; returns that row, or else -1. */
    int add(Store store, long[] tuple, int row) {
        long folded = fold(tuple);
        highestKey = Math.max(highestKey, folded);
        long hash = Hashing.of(folded);
        int slot = Hashing.slot(hash, slots.length);
        while (slots[slot] != 0 && !hasTag(slots[slot], hash)) {
            slot = next(slot);
        }
        long entry = slots[slot];
        if (entry == 0) {
            write(slot, hash, row + 1);
            filled++;
            return -1;
        }
        int holder = holder(store, tuple, (int) entry, linkCount);
        if (holder < 0) {
            write(slot, hash, ~link(tuple, row, (int) entry));
        }
        return holder == row ? -1 : holder;
    }

    private int holder(Store store, long[] tuple, int reference, int knownLinks) {
        while (reference < 0) {
            long[] all = links;
            int at = ~reference * (tuple.length + 1);
            boolean decides = ~reference < knownLinks
                    && Arrays.equals(all, at + 1, at + 1 + tuple.length, tuple, 0, tuple.length);
            reference = decides ? (int) (all[at] >>> Integer.SIZE) + 1 : (int) all[at];
        }
        return key.isHeldBy(store, reference - 1, tuple) ? reference - 1 : -1;
    }

    private int link(long[] tuple, int row, int replaced) {
        int at = linkCount * (tuple.length + 1);
        long[] all = LongArrays.grow(links, at + 1 + tuple.length);
        all[at] = (long) row << Integer.SIZE | Integer.toUnsignedLong(replaced);
        System.arraycopy(tuple, 0, all, at + 1, tuple.length);
        links = all;
        return linkCount++;
    }

    private void write(int slot, long hash, int reference) {
        if (published) {
            if (journal == null) {
                journal = new LongArrayList();
            }
            journal.add((long) slot << Integer.SIZE | (slots[slot] & ~TAG));
        }
        SLOTS.setRelease(slots, slot, hash << Integer.SIZE | Integer.toUnsignedLong(reference));
    }

    private static boolean hasTag(long entry, long hash) {
        return (entry & TAG) == hash << Integer.SIZE;
    }

    private int next(int slot) {
        return slot + 1 == slots.length ? 0 : slot + 1;
    }

    @Override
    public void commit() {
        published = true;
        journal = null;
    }

    /** Restores the slots. The links are left unreachable and never reused, since a reader may be following one. */
    @Override
    public void rollBack() {
        for (int i = journal == null ? -1 : journal.size() - 1; journal != null && i >= 0; i--) {
            int slot = (int) (journal.getLong(i) >>> Integer.SIZE);
            long reference = journal.getLong(i) & ~TAG;
            filled -= reference == 0 ? 1 : 0;
            SLOTS.setRelease(slots, slot, reference == 0 ? 0L : (slots[slot] & TAG) | reference);
        }
        journal = null;
    }

    long bytes() {
        return HeapSize.of(slots) + HeapSize.of(links);
    }
}
