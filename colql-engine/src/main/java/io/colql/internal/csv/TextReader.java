package io.colql.internal.csv;

import static java.nio.charset.CodingErrorAction.REPLACE;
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
import java.nio.charset.Charset;
import java.nio.charset.CharsetDecoder;
import java.util.HexFormat;
import java.util.List;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/**
 * Decodes a file as its byte-order mark says, or else the user's setting, or else as UTF-8. It stops just before any bytes
 * that are no text, so that their line is known.
 */
final class TextReader extends Reader {
    private static final String MARK = "\uFEFF";
    private static final List<Charset> MARKED =
            List.of(UTF_8, Charset.forName("UTF-32LE"), Charset.forName("UTF-32BE"), UTF_16LE, UTF_16BE);

    /** Stands for bytes that cannot be read. Text never has this half of a surrogate pair without the other. */
    private static final char UNREADABLE = '\uDC00';

    /** Counts up from wherever its user sets it. */
    long charsRead;

    /** Is only kept up once more has been read than a cell may hold. */
    boolean lastReadHadLines;

    private final Charset charset;
    private final Reader decoder;
    private boolean garbled;
    private boolean inFirstLine = true;
    private char previous;

    TextReader(InputStream bytes, @Nullable Charset configured) throws IOException {
        InputStream in = new BufferedInputStream(bytes, 1 << 16);
        in.mark(Integer.BYTES);
        String start = HexFormat.of().formatHex(in.readNBytes(Integer.BYTES));
        in.reset();
        if (start.equals("504b0304") || start.equals("d0cf11e0")) {
            throw new CharConversionException("this is a workbook or a zip archive; save it as CSV, plain or gzip");
        }
        Charset marked = MARKED.stream()
                .filter(candidate -> start.startsWith(HexFormat.of().formatHex(MARK.getBytes(candidate))))
                .findFirst()
                .orElse(null);
        in.skipNBytes(marked == null ? 0 : MARK.getBytes(marked).length);
        this.charset = marked != null ? marked : Objects.requireNonNullElse(configured, UTF_8);
        CharsetDecoder marking = charset.newDecoder().onMalformedInput(REPLACE).onUnmappableCharacter(REPLACE);
        this.decoder = new InputStreamReader(in, marking.replaceWith(String.valueOf(UNREADABLE)));
    }

    @Override
    public int read(char[] target, int offset, int length) throws IOException {
        int count = garbled ? 0 : decoder.read(target, offset, length);
        for (int i = 0; i < count; i++) {
            char c = target[offset + i];
            // UTF-16 without a mark is often valid UTF-8, with a zero beside each letter.
            if ((c == UNREADABLE && !Character.isHighSurrogate(previous)) || (c == 0 && inFirstLine)) {
                garbled = true;
                count = i;
            }
            previous = c;
            inFirstLine &= c != '\n' && c != '\r';
        }
        if (garbled && count == 0) {
            throw new CharConversionException(
                    "the bytes here are not " + charset + "; set charset to the file's encoding");
        }
        charsRead += count;
        lastReadHadLines = charsRead > Limits.CELL_BYTES && new String(target, offset, length).contains("\n");
        return count;
    }

    @Override
    public void close() throws IOException {
        decoder.close();
    }
}
