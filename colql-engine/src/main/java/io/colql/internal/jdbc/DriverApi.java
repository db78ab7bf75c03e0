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
     * Returns the method's result; or null if this driver lacks it or a pool hides it, when JDBC's own way must do. Boxed
     * arguments stand for primitives.
     *
     * @throws SQLException if the method fails
     */
    static @Nullable Object call(Wrapper target, String className, String method, Object... arguments)
            throws SQLException {
        Class<?>[] boxed = Stream.of(arguments).map(Object::getClass).toArray(Class<?>[]::new);
        Class<?>[] types = MethodType.methodType(void.class, boxed).unwrap().parameterArray();
        try {
            Class<?> api = Class.forName(className, false, target.getClass().getClassLoader());
            return target.isWrapperFor(api) ? api.getMethod(method, types).invoke(target.unwrap(api), arguments) : null;
        } catch (ClassNotFoundException | NoSuchMethodException absent) {
            return null;
        } catch (ReflectiveOperationException e) {
            throw e.getCause() instanceof SQLException failure
                    ? failure
                    : new SQLException("The driver's " + method + " failed", e);
        }
    }
}
