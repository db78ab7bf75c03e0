package io.colql.internal.expression;

import java.lang.invoke.SerializedLambda;
import java.lang.reflect.Field;
import java.util.Arrays;
import java.util.Set;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/**
 * Reads the forms that the Kotlin compiler gives {@code Order::amount}, without depending on Kotlin. {@code .ci/kotlin}
 * tries them with the real compilers.
 */
final class KotlinReferences {
    /** What the class that is generated for each reference extends. */
    private static final Set<String> REFERENCES =
            Set.of("kotlin.jvm.internal.PropertyReference1Impl", "kotlin.jvm.internal.FunctionReferenceImpl");

    /** As in {@code search$amount} and {@code search$amount$1}. A lambda's body is {@code search$lambda$1}. */
    private static final Pattern ADAPTER = Pattern.compile(".+\\$(?!lambda\\$)([^$\\d][^$]*)(?:\\$\\d+)?");

    private KotlinReferences() {}

    /** Returns the Kotlin reference that is all that a generated accessor holds, or null if it is not such a wrapper. */
    static @Nullable Object wrappedBy(Object accessor) throws IllegalAccessException {
        Class<?> type = accessor.getClass();
        Field[] fields = type.getDeclaredFields();
        boolean generated = type.isSynthetic() || type.getName().contains("$sam$");
        if (!generated || fields.length != 1) {
            return null;
        }
        fields[0].setAccessible(true);
        Object held = fields[0].get(accessor);
        Class<?> base = held == null ? null : held.getClass().getSuperclass();
        return base != null && REFERENCES.contains(base.getName()) ? held : null;
    }

    /** Returns the property, or method without parameters, that a reference names, or else null. */
    static @Nullable ColumnName memberOf(Object reference) throws ReflectiveOperationException {
        String name = (String) call(reference, "CallableReference", "getName");
        String signature = (String) call(reference, "CallableReference", "getSignature");
        Object owner = call(reference, "CallableReference", "getOwner");
        Class<?> ownerClass = (Class<?>) call(owner, "ClassBasedDeclarationContainer", "getJClass");
        return signature.contains("()") ? new ColumnName(name.intern(), ownerClass) : null;
    }

    /** Returns the method that a static adapter calls, as Kotlin 2 writes one for a Java record, or else null. */
    static @Nullable String adaptedBy(SerializedLambda lambda, ClassLoader loader) throws ClassNotFoundException {
        Matcher adapter = ADAPTER.matcher(lambda.getImplMethodName());
        Class<?> host = Class.forName(lambda.getImplClass().replace('/', '.'), false, loader);
        boolean kotlin = Arrays.stream(host.getAnnotations())
                .anyMatch(annotation -> annotation.annotationType().getName().equals("kotlin.Metadata"));
        return kotlin && adapter.matches() ? adapter.group(1) : null;
    }

    private static Object call(Object target, String type, String method) throws ReflectiveOperationException {
        return Class.forName(
                        "kotlin.jvm.internal." + type, false, target.getClass().getClassLoader())
                .getMethod(method)
                .invoke(target);
    }
}
