package io.colql.internal.feed;

/** Lets the fuzzer reach the reader of polling's positions. */
public final class PollPositions {
    private PollPositions() {}

    /** Returns a position as it would be written again, or null if it cannot be read. */
    public static String reprint(String text) {
        Object from = Watermark.parse(text);
        return from == null ? null : Watermark.text(from);
    }
}
