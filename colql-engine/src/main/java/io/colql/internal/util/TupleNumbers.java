package io.colql.internal.util;

import it.unimi.dsi.fastutil.HashCommon;
import it.unimi.dsi.fastutil.longs.LongArrays;

/** Numbers tuples of one width in order of first sight, without an object for each. */
public final class TupleNumbers {
    private final int width;
    private long[] tuples = LongArrays.EMPTY_ARRAY;

    /** An open hash table, at most half full, of the numbers plus one. */
    private int[] slots;

    private int size;

    public TupleNumbers(int width) {
        this(width, 2);
    }

    public TupleNumbers(int width, int expected) {
        this.width = width;
        this.slots = new int[HashCommon.arraySize(expected, 0.5f)];
    }

    public int size() {
        return size;
    }

    /** Returns a tuple's number, or -1. */
    public int find(long[] tuple) {
        return size == 0 ? -1 : slots[slotOf(tuple, 0)] - 1;
    }

    /** Returns a tuple's number, giving it the next one if it is new. */
    public int add(long[] tuple) {
        int slot = slotOf(tuple, 0);
        if (slots[slot] > 0) {
            return slots[slot] - 1;
        }
        tuples = LongArrays.grow(tuples, Math.multiplyExact(size + 1, width));
        System.arraycopy(tuple, 0, tuples, size * width, width);
        slots[slot] = ++size;
        if (size > slots.length / 2) {
            slots = new int[Math.multiplyExact(slots.length, 2)];
            for (int number = 0; number < size; number++) {
                slots[slotOf(tuples, number * width)] = number + 1;
            }
        }
        return size - 1;
    }

    /** Writes what {@link #add} gives for each of {@code count} tuples, which are given part by part. */
    public void addAll(long[][] parts, int count, int[] numbers) {
        long[] tuple = new long[width];
        // Reading each tuple's first slot in a loop of its own lets the cache misses overlap.
        for (int i = 0; i < count; i++) {
            numbers[i] = slots[homeOf(tupleAt(parts, i, tuple), 0)] - 1;
        }
        for (int i = 0; i < count; i++) {
            tupleAt(parts, i, tuple);
            if (numbers[i] < 0 || !holds(numbers[i], tuple, 0)) {
                numbers[i] = add(tuple);
            }
        }
    }

    /** Fills a tuple with one of some that are given part by part, and returns it. */
    public static long[] tupleAt(long[][] parts, int position, long[] tuple) {
        for (int part = 0; part < tuple.length; part++) {
            tuple[part] = parts[part][position];
        }
        return tuple;
    }

    /** Returns one part of the tuple with a number. */
    public long part(int number, int part) {
        return tuples[number * width + part];
    }

    public long bytes() {
        return (long) Long.BYTES * tuples.length + (long) Integer.BYTES * slots.length;
    }

    /** Returns the slot that has the tuple at an offset of an array, or else the free one where it belongs. */
    private int slotOf(long[] array, int offset) {
        int slot = homeOf(array, offset);
        while (slots[slot] > 0 && !holds(slots[slot] - 1, array, offset)) {
            slot = (slot + 1) & (slots.length - 1);
        }
        return slot;
    }

    private int homeOf(long[] array, int offset) {
        long hash = 0;
        for (int part = 0; part < width; part++) {
            hash = Hashing.of(hash + array[offset + part]);
        }
        return (int) (hash >>> Integer.SIZE) & (slots.length - 1);
    }

    private boolean holds(int number, long[] array, int offset) {
        for (int part = 0; part < width; part++) {
            if (tuples[number * width + part] != array[offset + part]) {
                return false;
            }
        }
        return true;
    }
}
