package io.colql.internal.storage;

/** Rearranges a page's narrow lanes into bytes in row order, a word at a time. */
final class ByteLanes {
    private ByteLanes() {}

    static void read(long[] words, int width, long[] out) {
        // Each width has a call of its own, so that the shifts are constants.
        switch (width) {
            case 1 -> widen(words, 1, out);
            case 2 -> widen(words, 2, out);
            case 4 -> widen(words, 4, out);
            default -> System.arraycopy(words, 0, out, 0, out.length);
        }
        transpose(out);
    }

    /** Lays lanes out as a page of bytes has them. */
    private static void widen(long[] words, int width, long[] out) {
        long lanes = Page.laneMask(width) * 0x0101_0101_0101_0101L;
        for (int group = 0; group < Layout.MASK_WORDS; group++) {
            for (int i = 0; i < 8; i++) {
                out[8 * group + i] = words[group * width + (i & (width - 1))] >>> (i & -width) & lanes;
            }
        }
    }

    /** Transposes each eight words as a square of bytes, by swapping ever smaller squares. */
    private static void transpose(long[] words) {
        for (int at = 0; at < words.length; at += 8) {
            long a = evens(words[at], words[at + 4], 32);
            long b = evens(words[at + 1], words[at + 5], 32);
            long c = evens(words[at + 2], words[at + 6], 32);
            long d = evens(words[at + 3], words[at + 7], 32);
            long e = odds(words[at], words[at + 4], 32);
            long f = odds(words[at + 1], words[at + 5], 32);
            long g = odds(words[at + 2], words[at + 6], 32);
            long h = odds(words[at + 3], words[at + 7], 32);
            transposePair(evens(a, c, 16), evens(b, d, 16), words, at);
            transposePair(odds(a, c, 16), odds(b, d, 16), words, at + 2);
            transposePair(evens(e, g, 16), evens(f, h, 16), words, at + 4);
            transposePair(odds(e, g, 16), odds(f, h, 16), words, at + 6);
        }
    }

    private static void transposePair(long first, long second, long[] out, int at) {
        out[at] = evens(first, second, 8);
        out[at + 1] = odds(first, second, 8);
    }

    /** Returns every other part of two words, interleaved. */
    private static long evens(long first, long second, int bits) {
        return first ^ difference(first, second, bits) << bits;
    }

    /** Returns the remaining parts. */
    private static long odds(long first, long second, int bits) {
        return second ^ difference(first, second, bits);
    }

    private static long difference(long first, long second, int bits) {
        long evenParts = bits == 32 ? 0xFFFF_FFFFL : bits == 16 ? 0xFFFF_0000_FFFFL : 0xFF_00FF_00FF_00FFL;
        return (first >>> bits ^ second) & evenParts;
    }
}
