package io.colql.internal.row;

import static java.lang.invoke.MethodType.methodType;

import io.colql.ColqlException;
import io.colql.ErrorCode;
import java.lang.annotation.Annotation;
import java.lang.invoke.MethodHandle;
import java.lang.invoke.MethodHandles;
import java.lang.reflect.Constructor;
import java.lang.reflect.Method;
import java.lang.reflect.RecordComponent;
import java.util.Arrays;
import org.jspecify.annotations.Nullable;

/** Reaches a record's constructor and accessors as method handles. */
public final class RecordAccess {
    private static final ClassValue<MethodHandle[]> ACCESSORS = new ClassValue<>() {
        @Override
        protected MethodHandle[] computeValue(Class<?> type) {
            return Arrays.stream(type.getRecordComponents())
                    .map(component -> accessor(component).asType(methodType(Object.class, Object.class)))
                    .toArray(MethodHandle[]::new);
        }
    };

    private static final ClassValue<MethodHandle> SPREADERS = new ClassValue<>() {
        @Override
        protected MethodHandle computeValue(Class<?> type) {
            return constructor(type)
                    .asFixedArity()
                    .asSpreader(Object[].class, type.getRecordComponents().length)
                    .asType(methodType(Object.class, Object[].class));
        }
    };

    private RecordAccess() {}

    /** Returns a component's annotation, or else its field's, which is where Kotlin puts it. */
    static <A extends Annotation> @Nullable A annotation(RecordComponent component, Class<A> type) {
        A annotation = component.getAnnotation(type);
        try {
            return annotation != null
                    ? annotation
                    : component
                            .getDeclaringRecord()
                            .getDeclaredField(component.getName())
                            .getAnnotation(type);
        } catch (NoSuchFieldException e) {
            throw inaccessible(component.getDeclaringRecord(), e);
        }
    }

    static @Nullable Object component(Object record, int index) {
        try {
            return (Object) ACCESSORS.get(record.getClass())[index].invokeExact(record);
        } catch (Throwable e) {
            throw unchecked(e);
        }
    }

    static Object construct(Class<?> type, @Nullable Object[] components) {
        try {
            return (Object) SPREADERS.get(type).invokeExact(components);
        } catch (Throwable e) {
            throw unchecked(e);
        }
    }

    static MethodHandle constructor(Class<?> type) {
        try {
            Constructor<?> constructor = type.getDeclaredConstructor(Arrays.stream(type.getRecordComponents())
                    .map(RecordComponent::getType)
                    .toArray(Class<?>[]::new));
            constructor.setAccessible(true);
            return MethodHandles.lookup().unreflectConstructor(constructor);
        } catch (ReflectiveOperationException | RuntimeException e) {
            throw inaccessible(type, e);
        }
    }

    static MethodHandle accessor(RecordComponent component) {
        try {
            Method accessor = component.getAccessor();
            accessor.setAccessible(true);
            return MethodHandles.lookup().unreflect(accessor);
        } catch (ReflectiveOperationException | RuntimeException e) {
            throw inaccessible(component.getDeclaringRecord(), e);
        }
    }

    private static ColqlException inaccessible(Class<?> type, Exception cause) {
        String detail = "cannot reach record " + type.getName() + "; in a named module, open its package to ColQL";
        return new ColqlException(ErrorCode.INVALID_SCHEMA, null, null, detail, cause);
    }

    /** Returns the one static method of this name in the caller's class. */
    static MethodHandle find(MethodHandles.Lookup caller, String name) {
        Method method = Arrays.stream(caller.lookupClass().getDeclaredMethods())
                .filter(candidate -> candidate.getName().equals(name))
                .findFirst()
                .orElseThrow();
        try {
            return caller.unreflect(method);
        } catch (IllegalAccessException e) {
            throw new LinkageError(name, e);
        }
    }

    /** Rethrows what a record's own code threw, as it is. */
    @SuppressWarnings("unchecked")
    static <E extends Throwable> RuntimeException unchecked(Throwable thrown) throws E {
        throw (E) thrown;
    }
}
