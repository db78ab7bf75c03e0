package io.colql.internal.expression;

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
        ColumnName known =
                RESOLVED.get(Arguments.present(accessor, "accessor").getClass()).get();
        if (known != null) {
            return known;
        }
        try {
            // One Kotlin wrapper class may serve many references, so it is the reference that is remembered.
            Object kotlin = KotlinReferences.wrappedBy(accessor);
            AtomicReference<ColumnName> resolved = RESOLVED.get((kotlin != null ? kotlin : accessor).getClass());
            ColumnName name = resolved.get();
            if (name != null) {
                return name;
            }
            name = kotlin != null ? KotlinReferences.memberOf(kotlin) : memberOf(accessor);
            if (name != null && isComponent(name)) {
                resolved.set(name);
                return name;
            }
        } catch (ReflectiveOperationException | RuntimeException e) {
            throw notAnAccessor(e);
        }
        throw notAnAccessor(null);
    }

    /** Returns the method without parameters that a method reference calls, or null if it does anything else. */
    private static @Nullable ColumnName memberOf(Serializable accessor) throws ReflectiveOperationException {
        Method writeReplace = accessor.getClass().getDeclaredMethod("writeReplace");
        writeReplace.setAccessible(true);
        if (!(writeReplace.invoke(accessor) instanceof SerializedLambda lambda) || lambda.getCapturedArgCount() > 0) {
            return null;
        }
        ClassLoader loader = accessor.getClass().getClassLoader();
        // The parameter's type, not the method's owner: an accessor may implement an interface's method.
        Class<?> owner = MethodType.fromMethodDescriptorString(lambda.getInstantiatedMethodType(), loader)
                .parameterType(0);
        String name = lambda.getImplMethodSignature().startsWith("()")
                ? lambda.getImplMethodName()
                : KotlinReferences.adaptedBy(lambda, loader);
        return name == null ? null : new ColumnName(name.intern(), owner);
    }

    private static boolean isComponent(ColumnName member) {
        Class<?> owner = member.owner();
        return owner != null
                && owner.isRecord()
                && Arrays.stream(owner.getRecordComponents())
                        .anyMatch(component -> component.getName().equals(member.name()));
    }

    private static ColqlException notAnAccessor(@Nullable Throwable cause) {
        String detail = "expected a method reference to a record's accessor, such as Order::amount, from a package "
                + "open to ColQL; a lambda or another method names no column, but col(\"name\") does";
        return new ColqlException(ErrorCode.INVALID_COLUMN, null, null, detail, cause);
    }
}
