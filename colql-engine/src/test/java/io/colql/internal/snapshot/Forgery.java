package io.colql.internal.snapshot;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.io.ByteArrayOutputStream;
import java.nio.ByteBuffer;
import java.util.Arrays;
import java.util.HexFormat;
import java.util.zip.CRC32C;

/** Writes snapshots by hand, from the formats' descriptions alone, with right checksums around any content. */
public final class Forgery {
    private final ByteArrayOutputStream content = new ByteArrayOutputStream();
    private int format = 1;

    /** Starts format 1's content for one column named {@code c}. */
    static Forgery column(long rows, String type) {
        return new Forgery().u32(rows).u32(1).text("c").text(type);
    }

    /** Starts format 2's, without a position. */
    static Forgery formatTwoColumn(long rows, String type) {
        Forgery forgery = column(rows, type).text("");
        forgery.format = 2;
        return forgery;
    }

    Forgery u8(int value) {
        return number(value, Byte.BYTES);
    }

    Forgery u32(long value) {
        return number(value, Integer.BYTES);
    }

    Forgery longs(long... values) {
        Arrays.stream(values).forEach(value -> number(value, Long.BYTES));
        return this;
    }

    Forgery text(String text) {
        u32(text.length());
        text.chars().forEach(unit -> number(unit, Character.BYTES));
        return this;
    }

    /** Adds a block's new values, given in hexadecimal. */
    Forgery values(String... values) {
        u32(values.length);
        Arrays.stream(values).forEach(value -> u32(value.length() / 2).hex(value));
        return this;
    }

    Forgery hex(String digits) {
        return bytes(HexFormat.of().parseHex(digits));
    }

    private Forgery bytes(byte[] bytes) {
        content.writeBytes(bytes);
        return this;
    }

    private Forgery number(long value, int bytes) {
        for (int i = 0; i < bytes; i++) {
            content.write((int) (value >>> (i * Byte.SIZE)));
        }
        return this;
    }

    byte[] sealed() {
        return seal(content.toByteArray(), format, 0xFFFF);
    }

    /** Returns the file that carries this content, in packets of at most the given length. */
    public static byte[] seal(byte[] content, long format, int packetLength) {
        Forgery file = new Forgery();
        CRC32C checksum = new CRC32C();
        file.checked(new Forgery().hex("89434f4c514c0d0a").u32(format), checksum);
        for (int from = 0; from < content.length; from += packetLength) {
            byte[] piece = Arrays.copyOfRange(content, from, Math.min(content.length, from + packetLength));
            file.checked(
                    new Forgery()
                            .number(piece.length, 2)
                            .number(~piece.length, 2)
                            .bytes(piece),
                    checksum);
        }
        return file.content.toByteArray();
    }

    private void checked(Forgery part, CRC32C checksum) {
        checksum.update(part.content.toByteArray());
        bytes(part.content.toByteArray()).u32(checksum.getValue());
    }

    /** Returns the content of a sound file. */
    public static byte[] unseal(byte[] file) {
        ByteArrayOutputStream content = new ByteArrayOutputStream();
        ByteBuffer packets = Packets.littleEndian(file);
        for (int at = 16; at < file.length; at += packets.getChar(at) + 8) {
            content.write(file, at + 4, packets.getChar(at));
        }
        return content.toByteArray();
    }

    /** Returns the content of a sound file of format 2 without its position, which is as format 1 has it. */
    public static byte[] withoutPosition(byte[] file) {
        byte[] content = unseal(file);
        ByteBuffer header = Packets.littleEndian(content);
        int start = 2 * Integer.BYTES;
        for (int texts = 2 * header.getInt(Integer.BYTES); texts > 0; texts--) {
            start = endOfText(header, start);
        }
        return new Forgery()
                .bytes(Arrays.copyOf(content, start))
                .bytes(Arrays.copyOfRange(content, endOfText(header, start), content.length))
                .content
                .toByteArray();
    }

    private static int endOfText(ByteBuffer content, int start) {
        return start + Integer.BYTES + content.getInt(start) * Character.BYTES;
    }

    /** Returns a TypeScript snapshot whose header, with ' for ", is padded so that the data starts at an offset. */
    public static byte[] typeScript(String header, int dataOffset, String hexData) {
        byte[] json = header.replace('\'', '"').getBytes(UTF_8);
        return new Forgery()
                .bytes("COLQL003".getBytes(UTF_8))
                .u32(json.length)
                .bytes(json)
                .bytes(new byte[Math.max(0, dataOffset - 12 - json.length)])
                .hex(hexData)
                .content
                .toByteArray();
    }
}
