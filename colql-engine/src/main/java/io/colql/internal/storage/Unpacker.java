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
        if (count * DENSE < page.capacity()) {
            for (int i = 0; i < count; i++) {
                out[i] = page.cell(offsets[i]);
            }
        } else {
            long[] all = Scratch.words();
            unpack(page, all);
            for (int i = 0; i < count; i++) {
                out[i] = all[offsets[i]];
            }
        }
        return count;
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

    private static void unpackNarrow(long[] words, int width, long base, long[] out) {
        long laneMask = Page.laneMask(width);
        int rows = words.length / width * Long.SIZE;
        for (int first = 0, word = 0; first < rows; first += Long.SIZE, word += width) {
            for (int row = 0; row < Long.SIZE; row += 4) {
                for (int i = 0; i < 4; i++) {
                    out[first + row + i] = base + (words[word + (i & (width - 1))] >>> (row + (i & -width)) & laneMask);
                }
            }
        }
    }

    static int translate(Page page, int[] table, int origin, int[] out) {
        long[] words = page.words();
        int all = 0;
        if (page.width() == 8) {
            for (int i = 0; i < words.length; i++) {
                long word = words[i];
                int at = (i >>> 3 << 6) + (i & 7);
                for (int lane = 0; lane < 8; lane++) {
                    int entry = table[origin + (int) (word >>> (8 * lane) & 0xFF)];
                    out[at + 8 * lane] = entry;
                    all |= entry;
                }
            }
        } else {
            long[] cells = Scratch.words();
            unpack(page, cells);
            int shift = origin - (int) page.base();
            for (int row = 0; row < Layout.PAGE_ROWS; row++) {
                int entry = table[shift + (int) cells[row]];
                out[row] = entry;
                all |= entry;
            }
        }
        return all;
    }
}
