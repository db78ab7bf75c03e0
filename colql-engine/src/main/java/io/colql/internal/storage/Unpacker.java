package io.colql.internal.storage;

/** Reads a page's cells in bulk. */
final class Unpacker {
    /** From one row in this many, unpacking them all and then picking is faster than reading each alone. */
    private static final int DENSE = 5;

    private Unpacker() {}

    static int read(Page page, long[] mask, long[] out) {
        int count = Masks.count(mask);
        if (count == page.capacity()) {
            unpack(page, out);
            return count;
        }
        int[] offsets = Scratch.offsetsOf(mask);
        if (page.width() == Long.SIZE || count * DENSE < page.capacity()) {
            gather(page, offsets, count, out);
        } else {
            long[] all = Scratch.words();
            unpack(page, all);
            for (int i = 0; i < count; i++) {
                out[i] = all[offsets[i]];
            }
        }
        return count;
    }

    static void gather(Page page, int[] offsets, int count, long[] out) {
        long[] words = page.words();
        long base = page.base();
        long step = page.step();
        int width = page.width();
        if (width == Long.SIZE) {
            // With less that waits on each miss, more of them are under way at once.
            for (int i = 0; i < count; i++) {
                out[i] = words[offsets[i]];
            }
            for (int i = 0; i < count; i++) {
                out[i] += base;
            }
        } else {
            for (int i = 0; i < count; i++) {
                out[i] = base + Page.lane(words, width, offsets[i]) * step;
            }
        }
    }

    /** Reads the cells of some of a page's rows, given by their ids, into {@code out} from {@code at} on. */
    static void gatherRows(Page page, int[] rows, int from, int count, long[] out, int at) {
        long[] words = page.words();
        long base = page.base();
        long step = page.step();
        int width = page.width();
        if (width == Long.SIZE) {
            for (int i = 0; i < count; i++) {
                out[at + i] = base + words[Layout.offsetOf(rows[from + i])];
            }
        } else {
            for (int i = 0; i < count; i++) {
                out[at + i] = base + Page.lane(words, width, Layout.offsetOf(rows[from + i])) * step;
            }
        }
    }

    /** The common widths each have a loop of their own, since constant shifts make it twice as fast. */
    static void unpack(Page page, long[] out) {
        switch (page.width()) {
            case 64 -> unpackWords(page.words(), page.base(), out);
            case 32 -> unpack32(page.words(), page.base(), out);
            case 16 -> unpack16(page.words(), page.base(), out);
            case 8 -> unpack8(page.words(), page.base(), out);
            default -> unpackNarrow(page.words(), page.width(), page.base(), out);
        }
        if (page.step() != 1) {
            stretch(out, page.capacity(), page.base(), page.step());
        }
    }

    private static void stretch(long[] cells, int count, long base, long step) {
        for (int i = 0; i < count; i++) {
            cells[i] = base + (cells[i] - base) * step;
        }
    }

    private static void unpackWords(long[] words, long base, long[] out) {
        for (int i = 0; i < words.length; i++) {
            out[i] = base + words[i];
        }
    }

    private static void unpack32(long[] words, long base, long[] out) {
        for (int first = 0; first < words.length; first += 32) {
            for (int i = 0; i < 32; i++) {
                long word = words[first + i];
                out[2 * first + i] = base + (word & 0xFFFF_FFFFL);
                out[2 * first + i + 32] = base + (word >>> 32);
            }
        }
    }

    private static void unpack16(long[] words, long base, long[] out) {
        for (int i = 0; i < words.length; i++) {
            long word = words[i];
            int at = (i >>> 4 << 6) + (i & 15);
            for (int shift = 0; shift < Long.SIZE; shift += 16) {
                out[at + shift] = base + (word >>> shift & 0xFFFF);
            }
        }
    }

    private static void unpack8(long[] words, long base, long[] out) {
        for (int i = 0; i < words.length; i++) {
            long word = words[i];
            int at = (i >>> 3 << 6) + (i & 7);
            for (int lane = 0; lane < 8; lane++) {
                out[at + 8 * lane] = base + (word >>> (8 * lane) & 0xFF);
            }
        }
    }

    /** Four rows in a row are in the lowest four bits of the first four words, or of as many as a group has. */
    private static void unpackNarrow(long[] words, int width, long base, long[] out) {
        long laneMask = Page.laneMask(width);
        for (int first = 0, word = 0; word < words.length; first += Long.SIZE, word += width) {
            long a = words[word];
            long b = words[word + (1 & (width - 1))] >>> (1 & -width);
            long c = words[word + (2 & (width - 1))] >>> (2 & -width);
            long d = words[word + (3 & (width - 1))] >>> (3 & -width);
            for (int row = first; row < first + Long.SIZE; row += 4, a >>>= 4, b >>>= 4, c >>>= 4, d >>>= 4) {
                out[row] = base + (a & laneMask);
                out[row + 1] = base + (b & laneMask);
                out[row + 2] = base + (c & laneMask);
                out[row + 3] = base + (d & laneMask);
            }
        }
    }

    static long sum(long[] words, int width, long[] mask) {
        long ones = Long.divideUnsigned(-1, Page.laneMask(width));
        // Lanes are added in pairs, which leaves room for the sums of a whole group.
        long evenLanes = Long.divideUnsigned(-1, Page.laneMask(2 * width)) * Page.laneMask(width);
        long sum = 0;
        for (int group = 0; group < words.length / width; group++) {
            long pairs = 0;
            for (int word = 0; word < width; word++) {
                long selected = words[group * width + word] & (mask[group] >>> word & ones) * Page.laneMask(width);
                pairs += (selected & evenLanes) + (selected >>> width & evenLanes);
            }
            for (int shift = 0; shift < Long.SIZE; shift += 2 * width) {
                sum += pairs >>> shift & Page.laneMask(2 * width);
            }
        }
        return sum;
    }
}
