package io.colql.internal.postgres;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.nio.BufferUnderflowException;
import java.nio.ByteBuffer;
import java.time.Instant;
import java.time.temporal.ChronoUnit;
import java.util.ArrayList;
import java.util.List;

/** Reads the parts of {@code pgoutput}'s messages, version 1. PostgreSQL's manual has them as "Logical Replication Message Formats". */
final class Message {
    /** Stands for a large value that an update left alone, and so does not send. Compare it by identity. */
    static final byte[] UNCHANGED = new byte[0];

    private static final Instant SERVER_EPOCH = Instant.parse("2000-01-01T00:00:00Z");

    /** A column as the stream describes it. */
    record Column(String name, int type, int modifier, boolean inIdentity) {}

    private Message() {}

    static boolean isCommit(ByteBuffer message) {
        return message.get(message.position()) == 'C';
    }

    /** Returns this machine's time as the protocol counts it. */
    static long serverMicros() {
        return ChronoUnit.MICROS.between(SERVER_EPOCH, Instant.now());
    }

    /** Reads a relation's description, from after its id. */
    static List<Column> columns(ByteBuffer in) {
        text(in); // The schema,
        text(in); // the table,
        in.get(); // and its kind of identity.
        List<Column> columns = new ArrayList<>();
        for (int left = in.getShort(); left > 0; left--) {
            boolean inIdentity = (in.get() & 1) != 0;
            columns.add(new Column(text(in), in.getInt(), in.getInt(), inIdentity));
        }
        return columns;
    }

    /** Reads a row's values as text: each is its bytes, null or {@link #UNCHANGED}. */
    static byte[][] tuple(ByteBuffer in) {
        byte[][] values = new byte[checked(in.getShort(), in)][];
        for (int i = 0; i < values.length; i++) {
            byte kind = in.get();
            if (kind == 't') {
                byte[] value = new byte[checked(in.getInt(), in)];
                in.get(value);
                values[i] = value;
            } else if (kind == 'u') {
                values[i] = UNCHANGED;
            }
        }
        return values;
    }

    /** A length is checked before anything that long is made. */
    private static int checked(int length, ByteBuffer in) {
        if (length < 0 || length > in.remaining()) {
            throw new BufferUnderflowException();
        }
        return length;
    }

    private static String text(ByteBuffer in) {
        int start = in.position();
        int length = 0;
        while (in.get() != 0) {
            length++;
        }
        return new String(in.array(), in.arrayOffset() + start, length, UTF_8);
    }
}
