package io.colql.internal.jdbc;

import java.lang.invoke.MethodType;
import java.sql.SQLException;
import java.sql.Wrapper;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Calls what a driver offers beyond JDBC, by name, since the engine depends on no driver. */
final class DriverApi {
    private DriverApi() {}

    /**
     * Returns the method's result, or null if it fails or a pool hides it; JDBC's own way must then do. Boxed arguments
     * stand for primitives.
     */
    static @Nullable Object call(Wrapper target, String className, String method, Object... arguments) {
        Class<?>[] boxed = Stream.of(arguments).map(Object::getClass).toArray(Class<?>[]::new);
        Class<?>[] types = MethodType.methodType(void.class, boxed).unwrap().parameterArray();
        try {
            Class<?> api = Class.forName(className, false, target.getClass().getClassLoader());
            return api.getMethod(method, types).invoke(target.unwrap(api), arguments);
        } catch (ReflectiveOperationException | SQLException e) {
            return null;
        }
    }
}
