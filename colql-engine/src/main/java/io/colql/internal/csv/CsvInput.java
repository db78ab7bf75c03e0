package io.colql.internal.csv;

import io.colql.ColqlException;
import io.colql.ErrorCode;
import io.colql.internal.load.LoadException;
import java.io.BufferedInputStream;
import java.io.CharConversionException;
import java.io.EOFException;
import java.io.FilterInputStream;
import java.io.IOException;
import java.io.InputStream;
import java.nio.charset.Charset;
import java.util.zip.GZIPInputStream;
import java.util.zip.ZipException;
import org.jspecify.annotations.Nullable;

/** A file that can be opened again and again, and the errors that name it. */
public record CsvInput(String name, Bytes bytes) {
    private static final int BUFFER_BYTES = 1 << 16;

    /** Opens the file's bytes. */
    @FunctionalInterface
    public interface Bytes {
        InputStream open() throws IOException;
    }

    /** Opens the text, unpacking it if it is gzip. */
    TextReader open(@Nullable Charset charset) throws IOException {
        InputStream in = new BufferedInputStream(bytes.open());
        try {
            in.mark(2);
            boolean gzip = (in.read() | in.read() << 8) == GZIPInputStream.GZIP_MAGIC;
            in.reset();
            return new TextReader(gzip ? new GZIPInputStream(new NeverIdle(in), BUFFER_BYTES) : in, charset);
        } catch (IOException | RuntimeException e) {
            try (in) {
                throw e;
            }
        }
    }

    /** A gzip file may have several members, and the JDK looks for another only if bytes are said to be waiting. */
    private static final class NeverIdle extends FilterInputStream {
        NeverIdle(InputStream in) {
            super(in);
        }

        @Override
        public int available() {
            return 1;
        }
    }

    /** Returns a refusal with its line, and its table and column where they are known. */
    ColqlException at(long line, ColqlException refusal, @Nullable String table, @Nullable String column) {
        return LoadException.located(refusal, name, "line " + line, table, column);
    }

    ColqlException at(long line, ColqlException refusal) {
        return at(line, refusal, null, null);
    }

    /** The detail may be shown, so it must quote no cell. */
    ColqlException invalid(long line, String detail) {
        return at(line, LoadException.plain(ErrorCode.INVALID_SOURCE, detail, null));
    }

    /** Tells a file that is damaged from one that could not be read. */
    ColqlException unreadable(long line, IOException cause) {
        if (cause instanceof CharConversionException) {
            return invalid(line, String.valueOf(cause.getMessage()));
        }
        if (cause instanceof ZipException || cause instanceof EOFException) {
            String detail = name + " is damaged or cut short: " + cause;
            return new LoadException(ErrorCode.INVALID_SOURCE, detail, "the file is damaged or cut short", cause);
        }
        // The cause's message may repeat a whole URL, credentials and all.
        String detail = "cannot read " + name + ": " + cause.getClass().getSimpleName();
        return new LoadException(ErrorCode.IO_ERROR, detail, "the file cannot be read", cause);
    }
}
