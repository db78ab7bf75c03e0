package io.colql.internal.index;

import io.colql.internal.storage.ColumnData;
import io.colql.internal.storage.Journaled;
import io.colql.internal.storage.Scratch;
import io.colql.internal.storage.Store;
import io.colql.internal.util.Blackhole;
import io.colql.internal.util.Hashing;
import io.colql.internal.util.HeapSize;
import it.unimi.dsi.fastutil.longs.LongArrayList;
import it.unimi.dsi.fastutil.longs.LongArrays;
import java.lang.invoke.MethodHandles;
import java.lang.invoke.VarHandle;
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
    /** Two words a link: its key; then its row, and the reference that it replaced. */
    private volatile long[] links = LongArrays.EMPTY_ARRAY;

    private int linkCount;
    private int filled;
    /** No key that was ever added is higher. Only the writer uses it. */
    private long highestKey = Long.MIN_VALUE;

    private boolean published;
    /** Each slot written since the last commit and what it held, once readers can see this table. */
    private @Nullable LongArrayList journal;

    KeyTable(int keys) {
        this.slots = new long[(int) Math.min(Math.max(16, 2L * keys), Integer.MAX_VALUE - 8)];
    }

    int linkCount() {
        return linkCount;
    }

    /** Returns how full the table would be with more entries. */
    double loadWith(long additions) {
        return (double) (additions + filled + linkCount) / slots.length;
    }

    /** Returns the live row of the store that has this key, or -1, heeding only the first {@code knownLinks}. */
    int find(Store store, ColumnData column, long key, int knownLinks) {
        long hash = Hashing.of(key);
        for (int slot = Hashing.slot(hash, slots.length); ; slot = next(slot)) {
            long entry = (long) SLOTS.getAcquire(slots, slot);
            if (entry == 0) {
                return -1;
            }
            if (hasTag(entry, hash)) {
                return holder(store, column, key, (int) entry, knownLinks);
            }
        }
    }

    /** Does the same for the writer, who knows all links. */
    int findNewest(Store store, ColumnData column, long key) {
        return key > highestKey ? -1 : find(store, column, key, linkCount);
    }

    /** Touches the slots of keys about to be added. These cache misses overlap, where those of the adds would not. */
    void prefetch(long[] keys, int from, int to) {
        int[] homes = Scratch.offsets();
        for (int i = from; i < to; i++) {
            homes[i] = Hashing.slot(Hashing.of(keys[i]), slots.length);
        }
        long mixed = 0;
        for (int i = from; i < to; i++) {
            mixed += slots[homes[i]];
        }
        Blackhole.consume(mixed);
    }

    /** Enters a row under its key, unless another row holds that key; returns that row, or else -1. */
    int add(Store store, ColumnData column, long key, int row) {
        highestKey = Math.max(highestKey, key);
        long hash = Hashing.of(key);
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
        int holder = holder(store, column, key, (int) entry, linkCount);
        if (holder < 0) {
            write(slot, hash, ~link(key, row, (int) entry));
        }
        return holder == row ? -1 : holder;
    }

    private int holder(Store store, ColumnData column, long key, int reference, int knownLinks) {
        while (reference < 0) {
            long[] all = links;
            int link = ~reference;
            long target = all[2 * link + 1];
            boolean decides = link < knownLinks && all[2 * link] == key;
            reference = decides ? (int) (target >>> Integer.SIZE) + 1 : (int) target;
        }
        return holds(store, column, reference - 1, key) ? reference - 1 : -1;
    }

    /** Returns whether a proposed row exists in the store, and has this key there. */
    static boolean holds(Store store, ColumnData column, int row, long key) {
        return row >= 0 && row < store.rowLimit() && store.isLive(row) && !column.isNull(row) && column.key(row) == key;
    }

    private int link(long key, int row, int replaced) {
        long[] all = LongArrays.grow(links, 2 * linkCount + 2);
        all[2 * linkCount] = key;
        all[2 * linkCount + 1] = (long) row << Integer.SIZE | Integer.toUnsignedLong(replaced);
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
