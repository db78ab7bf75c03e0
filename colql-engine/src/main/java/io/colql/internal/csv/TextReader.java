package io.colql.internal.csv;

import static java.nio.charset.CodingErrorAction.REPLACE;
import static java.nio.charset.StandardCharsets.US_ASCII;
import static java.nio.charset.StandardCharsets.UTF_16BE;
import static java.nio.charset.StandardCharsets.UTF_16LE;
import static java.nio.charset.StandardCharsets.UTF_8;

import io.colql.internal.util.Limits;
import java.io.BufferedInputStream;
import java.io.CharConversionException;
import java.io.IOException;
import java.io.InputStream;
import java.io.InputStreamReader;
import java.io.Reader;
import java.nio.ByteBuffer;
import java.nio.CharBuffer;
import java.nio.charset.Charset;
import java.nio.charset.CharsetDecoder;
import java.util.HexFormat;
import java.util.List;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/**
 * Chooses the JDK's decoder for a file, and stops just before any text that would be garbled, so that its line is known.
 *
 * <p>A byte-order mark decides the encoding, then the user's setting, then the zero bytes of UTF-16. Otherwise it is
 * UTF-8, unless the first bytes beyond ASCII are not: then it is Windows-1252, which agrees on all that came before.
 */
final class TextReader extends Reader {
    private static final List<Charset> MARKED =
            List.of(UTF_8, Charset.forName("UTF-32LE"), Charset.forName("UTF-32BE"), UTF_16LE, UTF_16BE);

    /** Stands for bytes that cannot be read. Text never has this half of a surrogate pair without the other. */
    private static final char UNREADABLE = '\uDC00';

    /** Counts up from wherever its user sets it. */
    long charsRead;

    /** Is only kept up once more has been read than a cell may hold. */
    boolean lastReadHadLines;

    private final InputStream in;
    private @Nullable Reader decoder;
    private Charset charset = UTF_8;
    private boolean guessedWestern;
    private boolean garbled;
    private int accentedRun;
    private char previous;

    TextReader(InputStream bytes, @Nullable Charset configured) throws IOException {
        this.in = new BufferedInputStream(bytes, 1 << 16);
        byte[] start = peek(512);
        String hex = HexFormat.of().formatHex(start);
        if (hex.startsWith("504b0304") || hex.startsWith("d0cf11e0")) {
            throw new CharConversionException("this is a workbook or a zip archive; save it as CSV, plain or gzip");
        }
        for (Charset marked : MARKED) {
            byte[] mark = "\uFEFF".getBytes(marked);
            if (hex.startsWith(HexFormat.of().formatHex(mark))) {
                in.skipNBytes(mark.length);
                decodeAs(marked);
                return;
            }
        }
        // Separators, digits and line ends leave zeros in UTF-16, nearly all on one side of the pair.
        int bias = IntStream.range(0, start.length)
                .map(i -> start[i] != 0 ? 0 : i % 2 == 0 ? 1 : -1)
                .sum();
        if (configured != null || Math.abs(bias) > Math.max(1, start.length / 16)) {
            decodeAs(configured != null ? configured : bias > 0 ? UTF_16BE : UTF_16LE);
        }
    }

    @Override
    public int read(char[] target, int offset, int length) throws IOException {
        int count = decode(target, offset, length);
        charsRead += count;
        lastReadHadLines = charsRead > Limits.CELL_BYTES && new String(target, offset, length).contains("\n");
        return count;
    }

    private int decode(char[] target, int offset, int length) throws IOException {
        if (decoder == null) {
            ByteBuffer bytes = ByteBuffer.wrap(peek(length));
            US_ASCII.newDecoder().decode(bytes, CharBuffer.wrap(target, offset, length), false);
            in.skipNBytes(bytes.position());
            if (bytes.position() > 0) {
                return bytes.position();
            }
            byte[] next = peek(4);
            guessedWestern = new String(next, UTF_8).startsWith("\uFFFD")
                    && !HexFormat.of().formatHex(next).startsWith("efbfbd");
            decoder = decodeAs(guessedWestern ? Charset.forName("windows-1252") : UTF_8);
        }
        int count = garbled ? 0 : decoder.read(target, offset, length);
        for (int i = 0; i < count && !garbled; i++) {
            garbled = isGarbled(target[offset + i]);
            count = garbled ? i : count;
        }
        if (garbled && count == 0) {
            throw new CharConversionException("the bytes here are not " + (guessedWestern ? "UTF-8 or " : "") + charset
                    + "; set charset to the file's encoding");
        }
        return count;
    }

    @Override
    public void close() throws IOException {
        in.close();
    }

    /** Western words never have four accented letters in a row, as Cyrillic ones do, nor the pairs of UTF-8. */
    private boolean isGarbled(char c) {
        char before = previous;
        previous = c;
        accentedRun = c < 0x80 ? 0 : accentedRun + 1;
        return (c == UNREADABLE && !Character.isHighSurrogate(before))
                || (guessedWestern && (accentedRun == 4 || (before == 'Ã' && c >= 0xA0 && c <= 0xBF)));
    }

    private Reader decodeAs(Charset chosen) {
        charset = chosen;
        CharsetDecoder marking = chosen.newDecoder().onMalformedInput(REPLACE).onUnmappableCharacter(REPLACE);
        decoder = new InputStreamReader(in, marking.replaceWith(String.valueOf(UNREADABLE)));
        return decoder;
    }

    private byte[] peek(int length) throws IOException {
        in.mark(length);
        byte[] bytes = in.readNBytes(length);
        in.reset();
        return bytes;
    }
}
