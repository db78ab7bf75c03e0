package io.colql.internal.storage;

import io.colql.internal.util.Hashing;
import io.colql.internal.util.HeapSize;
import it.unimi.dsi.fastutil.ints.IntArrays;
import java.lang.invoke.MethodHandles;
import java.lang.invoke.VarHandle;
import java.nio.ByteOrder;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;

/**
 * Numbers the elements of collections in order of first sight. Most elements are short, so an element is known by its
 * length and first sixteen bytes, read as two words, and only a longer one is compared further.
 */
public final class ElementNumbers {
    private static final VarHandle WORDS = MethodHandles.byteArrayViewVarHandle(long[].class, ByteOrder.LITTLE_ENDIAN);
    private static final int SHORT_BYTES = 2 * Long.BYTES;
    private static final long FIRST_FACTOR = Hashing.of(1) | 1;
    private static final long SECOND_FACTOR = Hashing.of(2) | 1;

    /** A slot has two words of the element, and then one with its length and its number plus one. */
    private static final int SLOT = 3;

    private final List<byte[]> elements = new ArrayList<>();
    private final ValuePool.BytesFunction numbering = this::numberAll;
    private long[] slots = new long[16 * SLOT];
    private int shift = Long.SIZE - 4;
    private long elementBytes;

    /** By number, the last call of {@link #of} that met the element, which tells a list's repeats. */
    private int[] lastSeen = IntArrays.EMPTY_ARRAY;

    private int[] found = IntArrays.EMPTY_ARRAY;
    private int calls;

    public int size() {
        return elements.size();
    }

    public byte[] element(int number) {
        return elements.get(number);
    }

    /** Numbers a collection's elements into {@link #found()}, and returns how many different ones it has. */
    public int of(ValuePool pool, long code) {
        return (int) pool.apply((int) code, numbering, ++calls);
    }

    public int[] found() {
        return found;
    }

    private long numberAll(byte[] bytes, int from, int to, int call) {
        found = IntArrays.grow(found, to - from, 0);
        int count = 0;
        for (int at = from, end; at < to; at = end) {
            end = Elements.end(bytes, at);
            int number = add(bytes, Elements.start(bytes, at), end);
            found[count] = number;
            count += lastSeen[number] == call ? 0 : 1;
            lastSeen[number] = call;
        }
        return count;
    }

    /** Returns an element's number, or -1. Once nothing more is added, any thread may ask. */
    public int find(byte[] element) {
        return (int) slots[slotOf(element, 0, element.length) + 2] - 1;
    }

    /** Returns an element's number, giving it the next one if it is new. */
    public int add(byte[] bytes, int from, int to) {
        int number = (int) slots[slotOf(bytes, from, to) + 2] - 1;
        return number >= 0 ? number : addNew(Arrays.copyOfRange(bytes, from, to));
    }

    private int addNew(byte[] element) {
        elements.add(element);
        elementBytes += HeapSize.ofArray(element.length, 1);
        lastSeen = IntArrays.grow(lastSeen, size());
        int first = size() - 1;
        if (2L * SLOT * size() > slots.length) {
            slots = new long[2 * slots.length];
            shift--;
            first = 0;
        }
        for (int number = first; number < size(); number++) {
            byte[] bytes = element(number);
            int slot = slotOf(bytes, 0, bytes.length);
            slots[slot] = word(bytes, 0, bytes.length);
            slots[slot + 1] = word(bytes, Long.BYTES, bytes.length);
            slots[slot + 2] = (long) bytes.length << Integer.SIZE | (number + 1);
        }
        return size() - 1;
    }

    /** Returns the element's slot, or the empty one where it belongs. */
    private int slotOf(byte[] bytes, int from, int to) {
        long first = word(bytes, from, to);
        long second = word(bytes, from + Long.BYTES, to);
        boolean isShort = to - from <= SHORT_BYTES;
        long mixed = first * FIRST_FACTOR + second * SECOND_FACTOR;
        long hash = isShort ? (mixed ^ mixed >>> Integer.SIZE) * FIRST_FACTOR : Hashing.of(bytes, from, to);
        for (int slot = (int) (hash >>> shift) * SLOT; ; slot = slot + SLOT == slots.length ? 0 : slot + SLOT) {
            long entry = slots[slot + 2];
            boolean alike =
                    ((slots[slot] ^ first) | (slots[slot + 1] ^ second) | (entry >>> Integer.SIZE ^ (to - from))) == 0;
            if (entry == 0
                    || (alike && (isShort || Arrays.equals(element((int) entry - 1), 0, to - from, bytes, from, to)))) {
                return slot;
            }
        }
    }

    /** Returns up to eight bytes, with zeros for those past the end. */
    private static long word(byte[] bytes, int from, int to) {
        if (from + Long.BYTES <= bytes.length) {
            // Two half shifts, since one of 64 bits would be none, and a branch on the length would be a guess.
            int halfBits = Math.max(0, Math.min(to - from, Long.BYTES)) * Byte.SIZE / 2;
            return (long) WORDS.get(bytes, from) & ~(-1L << halfBits << halfBits);
        }
        long word = 0;
        for (int at = to - 1; at >= from; at--) {
            word = word << Byte.SIZE | (bytes[at] & 0xFF);
        }
        return word;
    }

    public long bytes() {
        return HeapSize.of(slots)
                + HeapSize.of(lastSeen)
                + HeapSize.of(found)
                + HeapSize.ofArray(size(), HeapSize.REFERENCE)
                + elementBytes;
    }
}
