package io.colql.internal.table;

import io.colql.internal.index.IndexHandle;
import io.colql.internal.index.IndexKey;
import io.colql.internal.storage.ColumnData;
import io.colql.internal.storage.Store;
import io.colql.internal.storage.StoreInvariants;
import java.lang.reflect.Array;
import java.lang.reflect.Field;
import java.lang.reflect.Modifier;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Collections;
import java.util.Deque;
import java.util.IdentityHashMap;
import java.util.List;
import java.util.Objects;
import java.util.Set;
import java.util.concurrent.atomic.AtomicLongArray;
import java.util.function.Predicate;
import java.util.stream.Stream;

/** Measures the engine's objects by walking their fields, each object once, as if references were compressed. */
final class Footprint {
    private static final ClassValue<List<Field>> FIELDS = new ClassValue<>() {
        @Override
        protected List<Field> computeValue(Class<?> type) {
            List<Field> fields = Stream.<Class<?>>iterate(
                            type, owner -> owner != Object.class && owner != Record.class, Class::getSuperclass)
                    .flatMap(owner -> Arrays.stream(owner.getDeclaredFields()))
                    .filter(field -> !Modifier.isStatic(field.getModifiers()))
                    .toList();
            fields.forEach(field -> field.setAccessible(true));
            return fields;
        }
    };

    private final Set<Object> seen = Collections.newSetFromMap(new IdentityHashMap<>());

    /** Returns the bytes that a store reaches, without what all tables share. */
    long add(Store store) {
        for (int column = 0; column < store.columnCount(); column++) {
            for (int page = 0; page < store.pageCount(); page++) {
                seen.add(StoreInvariants.sharedWords(store.column(column).page(page)));
            }
        }
        return walk(store, object -> true);
    }

    long addWithoutPages(Object root) {
        return walk(root, object -> !(object instanceof ColumnData));
    }

    private long walk(Object root, Predicate<Object> followed) {
        long bytes = 0;
        Deque<Object> open = new ArrayDeque<>(List.of(root));
        while (!open.isEmpty()) {
            Object object = open.pop();
            if (isOurs(object) && followed.test(object) && seen.add(object)) {
                bytes += (visit(object, open) + 7) & -8;
            }
        }
        return bytes;
    }

    private static boolean isOurs(Object object) {
        return object.getClass().isArray()
                || object instanceof ArrayList
                || object instanceof AtomicLongArray
                || (object.getClass().getName().startsWith("io.colql.internal.")
                        && !(object instanceof Enum<?> || object instanceof IndexHandle || object instanceof IndexKey));
    }

    private static long visit(Object object, Deque<Object> open) {
        if (object instanceof List<?> list) {
            list.forEach(open::push);
            return 40 + 4L * list.size();
        }
        if (object instanceof AtomicLongArray words) {
            return 32 + (long) Long.BYTES * words.length();
        }
        if (object instanceof Object[] elements) {
            Arrays.stream(elements).filter(Objects::nonNull).forEach(open::push);
        }
        if (object.getClass().isArray()) {
            return 16 + Array.getLength(object) * sizeOf(object.getClass().getComponentType());
        }
        long bytes = 12;
        for (Field field : FIELDS.get(object.getClass())) {
            bytes += sizeOf(field.getType());
            try {
                if (!field.getType().isPrimitive() && field.get(object) != null) {
                    open.push(field.get(object));
                }
            } catch (IllegalAccessException impossible) {
                throw new LinkageError(field.toString(), impossible);
            }
        }
        return bytes;
    }

    private static long sizeOf(Class<?> type) {
        if (type == long.class || type == double.class) {
            return 8;
        }
        return type == byte.class || type == boolean.class ? 1 : type == char.class || type == short.class ? 2 : 4;
    }
}
