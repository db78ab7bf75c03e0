package io.colql.internal.postgres;

import static org.junit.jupiter.api.Assertions.assertTrue;

import java.nio.BufferUnderflowException;
import java.nio.ByteBuffer;
import java.util.Arrays;

/** Lets the fuzzer reach the readers of the stream's messages. */
public final class StreamMessages {
    private StreamMessages() {}

    /** Reads a relation's description or a row, as the first byte says. Returns false if it is cut short. */
    public static boolean read(byte[] message) {
        ByteBuffer in = ByteBuffer.wrap(message);
        try {
            long read = in.get() == 'R'
                    ? Message.columns(in).size()
                    : Arrays.stream(Message.tuple(in))
                            .mapToLong(value -> value == null ? 1 : 1 + value.length)
                            .sum();
            assertTrue(read < message.length);
            return true;
        } catch (BufferUnderflowException cutShort) {
            return false;
        }
    }
}
