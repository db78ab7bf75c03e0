package io.colql.internal.csv;

import static java.nio.charset.StandardCharsets.UTF_16BE;
import static java.nio.charset.StandardCharsets.UTF_16LE;
import static java.nio.charset.StandardCharsets.UTF_8;

import java.io.IOException;
import java.io.InputStream;
import java.io.Reader;
import java.nio.ByteBuffer;
import java.nio.CharBuffer;
import java.nio.charset.Charset;
import java.nio.charset.CharsetDecoder;
import java.nio.charset.CoderResult;
import org.jspecify.annotations.Nullable;

/**
 * Decodes a file in one pass, and never replaces a byte that it cannot read.
 *
 * <p>A byte-order mark decides the encoding, then the user's setting, then the zero bytes of UTF-16. Otherwise it is
 * UTF-8, unless the first bytes beyond ASCII are not: then it is Windows-1252, which agrees on all that came before.
 */
final class DecodingReader extends Reader {
    /** The bytes are not text in the encoding that was given or guessed. */
    static final class NotTextException extends IOException {
        private static final long serialVersionUID = 1L;

        NotTextException(String message) {
            super(message);
        }
    }

    private static final Charset WINDOWS_1252 = Charset.forName("windows-1252");
    private static final int BUFFER_BYTES = 1 << 13;
    private static final int UTF_16_SAMPLE_BYTES = 512;

    /** Western words never have this many accented letters in a row; Cyrillic, Greek and East Asian ones do. */
    private static final int FOREIGN_RUN = 4;

    private final InputStream in;
    private final ByteBuffer bytes = ByteBuffer.allocate(BUFFER_BYTES).limit(0);
    private final CharBuffer chars = CharBuffer.allocate(BUFFER_BYTES).limit(0);
    private CharsetDecoder decoder;
    private boolean ended;
    private boolean mayBeWestern;
    private boolean guessedWestern;
    private int accentedRun;
    private char previous;
    private @Nullable NotTextException failure;

    DecodingReader(InputStream in, @Nullable Charset configured) throws IOException {
        this.in = in;
        fill();
        if (skip('P', 'K', 3, 4) || skip(0xD0, 0xCF, 0x11, 0xE0)) {
            throw new NotTextException("this is a workbook or a zip archive; save it as CSV, plain or gzip");
        }
        Charset charset = byteOrderMark();
        if (charset == null) {
            charset = configured != null ? configured : unmarkedUtf16();
        }
        mayBeWestern = charset == null;
        decoder = (charset == null ? UTF_8 : charset).newDecoder();
    }

    @Override
    public int read(char[] target, int offset, int length) throws IOException {
        while (!chars.hasRemaining()) {
            // Thrown only after the text before it is read, so that the reader knows the line.
            if (failure != null) {
                throw failure;
            }
            if (ended && !bytes.hasRemaining()) {
                return -1;
            }
            decode();
        }
        int count = Math.min(length, chars.remaining());
        chars.get(target, offset, count);
        return count;
    }

    @Override
    public void close() throws IOException {
        in.close();
    }

    private void decode() throws IOException {
        int start = bytes.position();
        CoderResult result = decoder.decode(bytes, chars.clear(), ended);
        chars.flip();
        mayBeWestern &= bytes.position() - start == chars.limit();
        if (guessedWestern) {
            checkWestern();
        }
        if (result.isUnderflow()) {
            fill();
        } else if (result.isError() && mayBeWestern) {
            decoder = WINDOWS_1252.newDecoder();
            mayBeWestern = false;
            guessedWestern = true;
        } else if (result.isError()) {
            fail("the bytes here are not " + decoder.charset());
        }
    }

    private void checkWestern() {
        for (int i = 0; i < chars.limit(); i++) {
            char c = chars.get(i);
            accentedRun = c < 0x80 ? 0 : accentedRun + 1;
            boolean utf8Pair = previous == 'Ã' && c >= 0xA0 && c <= 0xBF;
            previous = c;
            if (accentedRun == FOREIGN_RUN || utf8Pair) {
                chars.limit(i);
                fail("the file is not UTF-8 throughout, and does not look like " + WINDOWS_1252);
            }
        }
    }

    private void fail(String reason) {
        failure = new NotTextException(reason + "; set charset to the file's encoding");
    }

    private void fill() throws IOException {
        bytes.compact();
        int wanted = bytes.remaining();
        int count = ended ? 0 : in.readNBytes(bytes.array(), bytes.position(), wanted);
        ended = count < wanted;
        bytes.position(bytes.position() + count).flip();
    }

    private @Nullable Charset byteOrderMark() {
        if (skip(0xEF, 0xBB, 0xBF)) {
            return UTF_8;
        } else if (skip(0xFF, 0xFE, 0, 0)) {
            return Charset.forName("UTF-32LE");
        } else if (skip(0, 0, 0xFE, 0xFF)) {
            return Charset.forName("UTF-32BE");
        } else if (skip(0xFF, 0xFE)) {
            return UTF_16LE;
        }
        return skip(0xFE, 0xFF) ? UTF_16BE : null;
    }

    /** Separators, digits and line ends leave zeros in UTF-16, nearly all on one side of the pair. */
    private @Nullable Charset unmarkedUtf16() {
        int length = Math.min(bytes.limit(), UTF_16_SAMPLE_BYTES);
        int[] zeros = new int[2];
        for (int i = 0; i < length; i++) {
            zeros[i & 1] += bytes.get(i) == 0 ? 1 : 0;
        }
        if (Math.abs(zeros[0] - zeros[1]) <= Math.max(1, length / 16)) {
            return null;
        }
        return zeros[0] > zeros[1] ? UTF_16BE : UTF_16LE;
    }

    private boolean skip(int... prefix) {
        for (int i = 0; i < prefix.length; i++) {
            if (i == bytes.limit() || bytes.get(i) != (byte) prefix[i]) {
                return false;
            }
        }
        bytes.position(prefix.length);
        return true;
    }
}
