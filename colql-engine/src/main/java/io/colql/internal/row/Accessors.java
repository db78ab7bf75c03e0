package io.colql.internal.row;

import io.colql.ColqlException;
import io.colql.ErrorCode;
import io.colql.internal.util.Arguments;
import java.io.Serializable;
import java.lang.invoke.MethodType;
import java.lang.invoke.SerializedLambda;
import java.lang.reflect.Method;
import java.util.Arrays;
import java.util.concurrent.atomic.AtomicReference;
import org.jspecify.annotations.Nullable;

/** Finds which record component a method reference names. */
public final class Accessors {
    /** Each method reference has a class of its own, and an entry lives no longer than that class's loader. */
    private static final ClassValue<AtomicReference<ColumnName>> RESOLVED = new ClassValue<>() {
        @Override
        protected AtomicReference<ColumnName> computeValue(Class<?> type) {
            return new AtomicReference<>();
        }
    };

    private Accessors() {}

    public static ColumnName resolve(Serializable accessor) {
        AtomicReference<ColumnName> resolved =
                RESOLVED.get(Arguments.present(accessor, "accessor").getClass());
        ColumnName name = resolved.get();
        if (name == null) {
            name = inspect(accessor);
            resolved.set(name);
        }
        return name;
    }

    private static ColumnName inspect(Serializable accessor) {
        try {
            Method writeReplace = accessor.getClass().getDeclaredMethod("writeReplace");
            writeReplace.setAccessible(true);
            if (writeReplace.invoke(accessor) instanceof SerializedLambda lambda && lambda.getCapturedArgCount() == 0) {
                // The parameter's type, not the method's owner: an accessor may implement an interface's method.
                MethodType type = MethodType.fromMethodDescriptorString(
                        lambda.getInstantiatedMethodType(), accessor.getClass().getClassLoader());
                Class<?> owner = type.parameterType(0);
                String name = lambda.getImplMethodName();
                if (lambda.getImplMethodSignature().startsWith("()") && hasComponent(owner, name)) {
                    return new ColumnName(name.intern(), owner);
                }
            }
        } catch (ReflectiveOperationException | RuntimeException e) {
            throw notAnAccessor(e);
        }
        throw notAnAccessor(null);
    }

    private static boolean hasComponent(Class<?> owner, String name) {
        return owner.isRecord()
                && Arrays.stream(owner.getRecordComponents())
                        .anyMatch(component -> component.getName().equals(name));
    }

    private static ColqlException notAnAccessor(@Nullable Throwable cause) {
        String detail = "expected a method reference to a record's accessor, such as Order::amount, from a package "
                + "open to ColQL; a lambda or another method names no column, but col(\"name\") does";
        return new ColqlException(ErrorCode.INVALID_COLUMN, null, null, detail, cause);
    }
}
