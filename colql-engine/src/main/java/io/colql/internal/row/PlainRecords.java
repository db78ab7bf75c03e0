package io.colql.internal.row;

import java.io.ByteArrayInputStream;
import java.io.DataInputStream;
import java.io.IOException;
import java.io.InputStream;
import java.lang.invoke.MethodType;
import java.lang.reflect.RecordComponent;
import java.nio.ByteBuffer;
import java.util.Arrays;

/**
 * Tells whether a record's canonical constructor does nothing but store its arguments. Then an update or a load need
 * not build each row just to let the constructor check it, which is most of their cost. Reflection cannot tell, so
 * this compares the class file's code with what a compiler generates. Any doubt answers no.
 */
final class PlainRecords {
    private static final int ALOAD_0 = 0x2a;
    private static final int INVOKESPECIAL = 0xb7;
    private static final int PUTFIELD = 0xb5;
    private static final int RETURN = 0xb1;
    /** The first of the five loads (int, long, float, double, reference) that take a slot as an operand. */
    private static final int LOAD = 0x15;
    /** The first of the twenty loads of slots 0 to 3. */
    private static final int SHORT_LOAD = 0x1a;

    private PlainRecords() {}

    static boolean isPlain(Class<?> record) {
        Class<?>[] parameters = Arrays.stream(record.getRecordComponents())
                .map(RecordComponent::getType)
                .toArray(Class<?>[]::new);
        String descriptor = MethodType.methodType(void.class, parameters).toMethodDescriptorString();
        try (InputStream file =
                record.getResourceAsStream("/" + record.getName().replace('.', '/') + ".class")) {
            if (file == null) {
                return false;
            }
            DataInputStream in = new DataInputStream(new ByteArrayInputStream(file.readAllBytes()));
            ConstantPool pool = ConstantPool.read(in);
            return onlyStores(constructorCode(in, pool, descriptor), pool, record.getRecordComponents());
        } catch (IOException | RuntimeException e) {
            return false;
        }
    }

    private static boolean onlyStores(ByteBuffer code, ConstantPool pool, RecordComponent[] components) {
        if (next(code) != ALOAD_0 || next(code) != INVOKESPECIAL) {
            return false;
        }
        code.getChar();
        int slot = 1;
        for (RecordComponent component : components) {
            if (next(code) != ALOAD_0
                    || loadedSlot(code) != slot
                    || next(code) != PUTFIELD
                    || !pool.memberName(code.getChar()).equals(component.getName())) {
                return false;
            }
            slot += Component.slotsOf(component);
        }
        return next(code) == RETURN;
    }

    private static int loadedSlot(ByteBuffer code) {
        int opcode = next(code);
        if (opcode >= LOAD && opcode < SHORT_LOAD) {
            return next(code);
        }
        return opcode >= SHORT_LOAD && opcode < SHORT_LOAD + 20 ? (opcode - SHORT_LOAD) % 4 : -1;
    }

    private static int next(ByteBuffer code) {
        return Byte.toUnsignedInt(code.get());
    }

    private static ByteBuffer constructorCode(DataInputStream in, ConstantPool pool, String descriptor)
            throws IOException {
        in.skipNBytes(6); // flags, this class, superclass
        in.skipNBytes(2L * in.readUnsignedShort()); // interfaces
        for (int fieldsThenMethods = 0; fieldsThenMethods < 2; fieldsThenMethods++) {
            for (int members = in.readUnsignedShort(); members > 0; members--) {
                in.skipNBytes(2); // flags
                String signature = pool.text(in.readUnsignedShort()) + pool.text(in.readUnsignedShort());
                for (int attributes = in.readUnsignedShort(); attributes > 0; attributes--) {
                    String name = pool.text(in.readUnsignedShort());
                    byte[] body = in.readNBytes(in.readInt());
                    if (name.equals("Code") && signature.equals("<init>" + descriptor)) {
                        return ByteBuffer.wrap(body).position(8); // past the stack size, locals and length
                    }
                }
            }
        }
        throw new IOException("No canonical constructor");
    }

    /** Each constant's text, or its first four bytes. */
    private record ConstantPool(String[] texts, int[] words) {
        static ConstantPool read(DataInputStream in) throws IOException {
            in.skipNBytes(8); // magic, version
            int count = in.readUnsignedShort();
            ConstantPool pool = new ConstantPool(new String[count], new int[count]);
            for (int i = 1; i < count; i++) {
                switch (in.readUnsignedByte()) {
                    case 1 -> pool.texts[i] = in.readUTF();
                    case 3, 4, 9, 10, 11, 12, 17, 18 -> pool.words[i] = in.readInt();
                    case 7, 8, 16, 19, 20 -> in.skipNBytes(2);
                    case 15 -> in.skipNBytes(3);
                    case 5, 6 -> {
                        in.skipNBytes(8);
                        i++; // A long or a double takes two entries.
                    }
                    default -> throw new IOException("Unknown constant");
                }
            }
            return pool;
        }

        String text(int index) {
            return texts[index];
        }

        String memberName(int reference) {
            return texts[words[words[reference] & 0xFFFF] >>> 16];
        }
    }
}
