package io.colql.internal.snapshot;

import io.colql.ColqlException;
import io.colql.ErrorCode;
import java.io.IOException;
import java.io.OutputStream;
import java.io.PrintStream;
import java.io.UncheckedIOException;
import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.util.Arrays;
import java.util.zip.CRC32C;

/**
 * The envelope of a snapshot, which carries its content in checksummed pieces. Numbers are little-endian.
 *
 * <pre>
 * file     = magic  format:u32  checksum  packet+
 * magic    = 89 43 4F 4C 51 4C 0D 0A
 * packet    = length:u16  ~length:u16  byte[length]  checksum
 * checksum = u32, the CRC32C of all earlier bytes of the file except the checksums
 * </pre>
 *
 * <p>Every later format starts with the same three fields, so a damaged format number is not taken for a newer one.
 * Likewise a length has its complement beside it, so a damaged one is not taken for a truncation. Checksums run on from
 * packet to packet, which exposes packets that are lost or swapped. A packet is never empty, and may end anywhere in the
 * content.
 */
final class Packets {
    static final byte[] MAGIC = {(byte) 0x89, 'C', 'O', 'L', 'Q', 'L', '\r', '\n'};
    static final int NEWEST_FORMAT = 2;

    private static final int MAX_LENGTH = 0xFFFF;
    private static final int LENGTH_BYTES = 2 * Character.BYTES;
    private static final int CHECKSUM_BYTES = Integer.BYTES;

    private Packets() {}

    static ByteBuffer littleEndian(byte[] bytes) {
        return ByteBuffer.wrap(bytes).order(ByteOrder.LITTLE_ENDIAN);
    }

    /** Hands out a file's content, and none of it before its checksum has passed. */
    static final class Input {
        private final ByteSource source;
        private final CRC32C checksum = new CRC32C();
        /** A packet with its checksum, after the start of a number that the last packet cut off. */
        private final byte[] packet = new byte[Long.BYTES + MAX_LENGTH + CHECKSUM_BYTES];

        private final ByteBuffer buffer = littleEndian(packet);

        final int format;

        /** Starts after the magic. */
        Input(ByteSource source) {
            this.source = source;
            checksum.update(MAGIC);
            readChecked(Integer.BYTES);
            long format = Integer.toUnsignedLong(buffer.flip().getInt());
            if (format == 0 || format > NEWEST_FORMAT) {
                throw format == 0 ? source.damaged("its format number is 0") : source.tooNew(format, NEWEST_FORMAT);
            }
            this.format = (int) format;
        }

        byte readByte() {
            return require(Byte.BYTES).get();
        }

        char readChar() {
            return require(Character.BYTES).getChar();
        }

        /** Reads a {@code u32} that says how many of something follow. */
        int readCount(int limit, String what) {
            long count = Integer.toUnsignedLong(require(Integer.BYTES).getInt());
            if (count > limit) {
                throw source.damaged("expected at most " + limit + " " + what + ", got " + count);
            }
            return (int) count;
        }

        long readLong() {
            return require(Long.BYTES).getLong();
        }

        void readLongs(long[] into, int count) {
            for (int done = 0; done < count; ) {
                int step = Math.min(count - done, require(Long.BYTES).remaining() / Long.BYTES);
                buffer.asLongBuffer().get(into, done, step);
                buffer.position(buffer.position() + step * Long.BYTES);
                done += step;
            }
        }

        /** Reads to the start of the scratch array or of a larger one, which grows as bytes arrive, and returns it. */
        byte[] readBytes(byte[] scratch, int count) {
            for (int done = 0; done < count; ) {
                int step = Math.min(count - done, require(Byte.BYTES).remaining());
                if (done + step > scratch.length) {
                    scratch = Arrays.copyOf(scratch, 2 * (done + step));
                }
                buffer.get(scratch, done, step);
                done += step;
            }
            return scratch;
        }

        void finish() {
            if (buffer.hasRemaining()) {
                throw source.damaged("its last packet goes on after the last column");
            }
        }

        private ByteBuffer require(int bytes) {
            while (buffer.remaining() < bytes) {
                readPacket();
            }
            return buffer;
        }

        private void readPacket() {
            byte[] head = source.read(LENGTH_BYTES);
            checksum.update(head);
            ByteBuffer lengths = littleEndian(head);
            char length = lengths.getChar();
            if (length == 0 || lengths.getChar() != (char) ~length) {
                throw source.damaged("a packet's length is wrong, before byte " + source.position());
            }
            buffer.compact();
            readChecked(length);
            buffer.flip();
        }

        private void readChecked(int length) {
            int start = buffer.position();
            source.read(packet, start, length + CHECKSUM_BYTES);
            checksum.update(packet, start, length);
            if (buffer.getInt(start + length) != (int) checksum.getValue()) {
                throw source.damaged("a checksum does not match, before byte " + source.position());
            }
            buffer.position(start + length);
        }
    }

    /** Wraps content, with one call to the stream for each packet. */
    static final class Output {
        private static final int CONTENT_END = LENGTH_BYTES + MAX_LENGTH;

        private final OutputStream out;
        private final String table;
        private final CRC32C checksum = new CRC32C();
        private final byte[] packet = new byte[CONTENT_END + CHECKSUM_BYTES];
        private final ByteBuffer buffer = littleEndian(packet);

        Output(OutputStream out, String table) {
            this.out = out;
            this.table = table;
            buffer.put(MAGIC).putInt(NEWEST_FORMAT);
            send();
        }

        void writeByte(int value) {
            reserve(Byte.BYTES).put((byte) value);
        }

        void writeChar(char value) {
            reserve(Character.BYTES).putChar(value);
        }

        void writeCount(int count) {
            reserve(Integer.BYTES).putInt(count);
        }

        void writeLong(long value) {
            reserve(Long.BYTES).putLong(value);
        }

        void writeLongs(long[] values, int count) {
            for (int i = 0; i < count; i++) {
                writeLong(values[i]);
            }
        }

        void writeBytes(byte[] bytes) {
            for (int done = 0; done < bytes.length; ) {
                int step = Math.min(
                        bytes.length - done, CONTENT_END - reserve(Byte.BYTES).position());
                buffer.put(bytes, done, step);
                done += step;
            }
        }

        void finish() {
            sendPacket();
            try {
                out.flush();
                if (out instanceof PrintStream quiet && quiet.checkError()) {
                    throw new IOException("The PrintStream met an error");
                }
            } catch (IOException | UncheckedIOException e) {
                throw unwritable(e);
            }
        }

        private ByteBuffer reserve(int bytes) {
            if (buffer.position() + bytes > CONTENT_END) {
                sendPacket();
            }
            return buffer;
        }

        private void sendPacket() {
            int length = buffer.position() - LENGTH_BYTES;
            buffer.putChar(0, (char) length).putChar(Character.BYTES, (char) ~length);
            send();
        }

        private void send() {
            checksum.update(packet, 0, buffer.position());
            buffer.putInt((int) checksum.getValue());
            try {
                out.write(packet, 0, buffer.position());
            } catch (IOException | UncheckedIOException e) {
                throw unwritable(e);
            }
            buffer.position(LENGTH_BYTES);
        }

        private ColqlException unwritable(Exception cause) {
            return new ColqlException(ErrorCode.IO_ERROR, table, null, "could not write the snapshot: " + cause, cause);
        }
    }
}
