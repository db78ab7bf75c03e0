package io.colql.internal.filter;

import io.colql.internal.storage.BytesPredicate;
import io.colql.internal.storage.Scratch;
import java.util.Arrays;

/** Finds where a pattern may start in adjacent values, by testing three of its bytes at all positions with vector instructions. */
record ByteScreen(Probe first, Probe middle, Probe last) {
    private static final byte[] UNMARKED = new byte[Scratch.BYTES];

    /** That the byte so far behind a position has a value, in the bits that are compared. */
    record Probe(int offset, byte value, byte compared) {
        /** Returns the probe that all of some spellings pass. */
        static Probe of(int offset, byte[][] spellings, int at) {
            int differences = 0;
            for (byte[] spelling : spellings) {
                differences |= spelling[at] ^ spellings[0][at];
            }
            return new Probe(offset, spellings[0][at], (byte) ~differences);
        }
    }

    /**
     * Returns a bit for each value in which a position passes, as {@link BytesPredicate#testAdjacent} does.
     *
     * @param confirm a further test, of the bytes from that position to the value's end
     */
    long find(byte[] bytes, int from, int[] ends, int firstEnd, int count, BytesPredicate confirm) {
        int end = ends[firstEnd + count - 1];
        long found = 0;
        int value = 0;
        for (int window = from; window < end; window += Scratch.BYTES) {
            int size = Math.min(end - window, Scratch.BYTES);
            byte[] marks = markStarts(bytes, window, size, end);
            for (int at = 0, gap; at < size && (gap = Arrays.mismatch(marks, at, size, UNMARKED, at, size)) >= 0; ) {
                int start = window + at + gap;
                while (ends[firstEnd + value] <= start) {
                    value++;
                }
                boolean passes = confirm.test(bytes, start, ends[firstEnd + value]);
                found |= (passes ? 1L : 0) << value;
                at = (passes ? ends[firstEnd + value] : start + 1) - window;
            }
        }
        return found;
    }

    /** The compiler vectorizes the loop only if all its arrays have the same index, hence the copies. */
    private byte[] markStarts(byte[] bytes, int window, int size, int end) {
        byte[][] scratch = Scratch.bytes();
        byte[] firsts = copy(bytes, window + first.offset, end, scratch[0]);
        byte[] middles = copy(bytes, window + middle.offset, end, scratch[1]);
        byte[] lasts = copy(bytes, window + last.offset, end, scratch[2]);
        byte firstValue = first.value;
        byte firstBits = first.compared;
        byte middleValue = middle.value;
        byte middleBits = middle.compared;
        byte lastValue = last.value;
        byte lastBits = last.compared;
        for (int i = 0; i < size; i++) {
            int difference = ((firsts[i] ^ firstValue) & firstBits)
                    | ((middles[i] ^ middleValue) & middleBits)
                    | ((lasts[i] ^ lastValue) & lastBits);
            firsts[i] = (byte) ((difference - 1) & ~difference & 0x80);
        }
        return firsts;
    }

    /** Copies as much as fits. What was there before stays behind it, and can only make a mark too many. */
    private static byte[] copy(byte[] bytes, int from, int to, byte[] out) {
        if (from < to) {
            System.arraycopy(bytes, from, out, 0, Math.min(to - from, out.length));
        }
        return out;
    }
}
