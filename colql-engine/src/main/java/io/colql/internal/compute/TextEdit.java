package io.colql.internal.compute;

import io.colql.internal.operand.Operand;
import io.colql.internal.util.Arguments;
import io.colql.internal.util.CaseFolding;
import java.nio.charset.StandardCharsets;
import java.util.List;
import java.util.Locale;

/** Makes one text from another, in UTF-8. */
public interface TextEdit extends Call {
    /** Appends the result for the bytes of a text. */
    void append(byte[] bytes, int from, int to, TextBuffer out);

    @Override
    default Operand on(String table, String name, List<Operand> inputs) {
        List<Operand> texts = inputs.stream()
                .map(input -> Widened.text(table, input, function()))
                .toList();
        return new EditedText(table, name, this, texts);
    }

    /** Leaves each of its inputs as it is. */
    record Concat() implements TextEdit {
        @Override
        public String function() {
            return "concat";
        }

        @Override
        public void append(byte[] bytes, int from, int to, TextBuffer out) {
            out.append(bytes, from, to);
        }
    }

    /** Changes case as {@link String} does in the root locale. */
    record Case(boolean upper) implements TextEdit {
        private static final int PIECE_CHARS = 256;

        @Override
        public String function() {
            return upper ? "upper" : "lower";
        }

        @Override
        public void append(byte[] bytes, int from, int to, TextBuffer out) {
            int start = out.size;
            out.append(bytes, from, to);
            byte[] copy = out.bytes;
            long first = upper ? 'a' : 'A';
            long all = 0;
            for (int at = start, end = out.size; at < end; at += Long.BYTES) {
                long word = (long) TextBuffer.WORDS.get(copy, at);
                word &= end - at < Long.BYTES ? ~(-1L << (Byte.SIZE * (end - at))) : -1L;
                all |= word;
                // Of ASCII, just the 26 letters reach their top bit in the first sum and not in the second.
                long letters =
                        (word + (0x80 - first) * TextBuffer.ONES) & ~(word + (0x80 - first - 26) * TextBuffer.ONES);
                TextBuffer.WORDS.set(copy, at, word ^ (letters & TextBuffer.TOPS) >>> 2);
            }
            if ((all & TextBuffer.TOPS) != 0) {
                out.size = start;
                appendInPieces(new String(bytes, from, to - from, StandardCharsets.UTF_8), out);
            }
        }

        /** For each ß, İ or Σ, {@link String} takes time in proportion to the whole text, so it gets short pieces. */
        private void appendInPieces(String text, TextBuffer out) {
            // Only the lower case of Σ depends on its neighbours, so a piece is changed with some and then cut out.
            int margin = !upper && text.indexOf('Σ') >= 0 ? PIECE_CHARS / 2 : 0;
            for (int from = 0, to; from < text.length(); from = to) {
                to = edgeAt(text, from + PIECE_CHARS);
                String before = text.substring(edgeAt(text, from - margin), from);
                String after = text.substring(to, edgeAt(text, to + margin));
                String all = change(before + text.substring(from, to) + after);
                byte[] changed = all.substring(
                                change(before).length(),
                                all.length() - change(after).length())
                        .getBytes(StandardCharsets.UTF_8);
                out.append(changed, 0, changed.length);
            }
        }

        /** Returns the nearest place in a text that is not inside a code point. */
        private static int edgeAt(String text, int at) {
            int place = Math.max(0, Math.min(at, text.length()));
            return place < text.length() && Character.isLowSurrogate(text.charAt(place)) ? place + 1 : place;
        }

        private String change(String text) {
            return upper ? text.toUpperCase(Locale.ROOT) : text.toLowerCase(Locale.ROOT);
        }
    }

    /** The code points from one place up to another, as far as there are any. */
    record Substring(int start, int end) implements TextEdit {
        public Substring {
            Arguments.check(
                    start >= 0 && start <= end,
                    "a substring needs 0 <= from <= to, got from " + start + " and to " + end);
        }

        @Override
        public String function() {
            return "substring";
        }

        @Override
        public String shownArguments() {
            return ", ?, ?";
        }

        @Override
        public void append(byte[] bytes, int from, int to, TextBuffer out) {
            int first = skip(bytes, from, to, start);
            out.append(bytes, first, skip(bytes, first, to, end - start));
        }

        private static int skip(byte[] bytes, int at, int to, int points) {
            for (int i = 0; i < points && at < to; i++) {
                at += CaseFolding.lengthOf(bytes[at]);
            }
            return at;
        }
    }
}
