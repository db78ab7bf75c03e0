package io.colql.internal.snapshot;

import io.colql.ColqlException;
import io.colql.ErrorCode;
import io.colql.internal.util.Messages;
import java.io.IOException;
import java.io.InputStream;
import java.io.UncheckedIOException;
import java.util.List;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/** The caller's stream, and the words for what can be wrong with it. It never reads ahead. */
final class ByteSource {
    private final InputStream in;
    private final @Nullable String table;
    private long position;

    ByteSource(InputStream in, @Nullable String table) {
        this.in = in;
        this.table = table;
    }

    long position() {
        return position;
    }

    /** Reads fewer bytes only at the stream's end. The array grows as they arrive, so the length may be a claim. */
    byte[] readAtMost(int length) {
        try {
            byte[] bytes = in.readNBytes(length);
            position += bytes.length;
            return bytes;
        } catch (IOException | UncheckedIOException e) {
            throw unreadable(e);
        }
    }

    byte[] read(int length) {
        byte[] bytes = readAtMost(length);
        if (bytes.length < length) {
            throw truncated();
        }
        return bytes;
    }

    void read(byte[] into, int from, int length) {
        int count;
        try {
            count = in.readNBytes(into, from, length);
        } catch (IOException | UncheckedIOException e) {
            throw unreadable(e);
        }
        position += count;
        if (count < length) {
            throw truncated();
        }
    }

    /** Makes something from what a header says, through an API whose refusal then means that the file is damaged. */
    <R> R declared(Supplier<R> declaration) {
        try {
            return declaration.get();
        } catch (ColqlException e) {
            throw invalid(e.column(), "the snapshot is damaged: its schema is invalid: " + e.detail());
        }
    }

    ColqlException damaged(String cause) {
        return damaged(null, cause);
    }

    ColqlException damaged(@Nullable String column, String cause) {
        return invalid(column, "the snapshot is damaged: " + cause);
    }

    ColqlException truncated() {
        return invalid(null, "the snapshot is truncated: it ends after " + position + " bytes");
    }

    ColqlException tooNew(long format, int newestKnown) {
        return invalid(
                null,
                "the snapshot is from a newer release: expected format " + newestKnown + " or older, got " + format);
    }

    ColqlException unrecognized() {
        return invalid(null, "this is not a snapshot: its first bytes are those of no format that ColQL reads");
    }

    private ColqlException invalid(@Nullable String column, String detail) {
        String shown = column == null ? null : Messages.list(List.of(column));
        return new ColqlException(ErrorCode.INVALID_SERIALIZED_DATA, table, shown, detail, null);
    }

    private ColqlException unreadable(Exception cause) {
        return new ColqlException(ErrorCode.IO_ERROR, table, null, "could not read the snapshot: " + cause, cause);
    }
}
