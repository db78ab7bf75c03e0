package io.colql.internal.postgres;

import static java.nio.charset.StandardCharsets.UTF_8;

import io.colql.ColqlException;
import io.colql.ErrorCode;
import io.colql.internal.util.Arguments;
import java.lang.reflect.Field;
import java.lang.reflect.Method;
import java.net.URLEncoder;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Properties;
import javax.sql.DataSource;
import org.jspecify.annotations.Nullable;

/** Where and as whom to connect. It uses no class of the driver, which may be absent. */
public final class Login {
    /** So that data sources that wrap each other in a circle end the search. */
    private static final int MOST_WRAPPERS = 16;

    private final String url;
    private final Properties properties = new Properties();
    private final @Nullable DataSource pool;
    private boolean overridesUrl;

    public Login(String url, Properties properties) {
        this(url, (DataSource) null);
        properties.stringPropertyNames().forEach(name -> set(name, properties.getProperty(name)));
        properties.forEach(this::set); // A pool's may be numbers and booleans.
    }

    private Login(String url, @Nullable DataSource pool) {
        Arguments.check(
                url.startsWith("jdbc:postgresql:"), "the URL of a PostgreSQL feed must start with jdbc:postgresql:");
        this.url = url;
        this.pool = pool;
    }

    /**
     * Returns a data source's present settings. JDBC has no way to ask for them, but the common data sources agree on a
     * few getters. The innermost has the URL, and the outermost that has credentials passes them down.
     */
    public static Login of(DataSource dataSource) {
        List<Object> layers = new ArrayList<>();
        for (Object inner = dataSource;
                inner != null && layers.size() < MOST_WRAPPERS;
                inner = get(inner, "getTargetDataSource", "getPoolProperties", "getDataSource")) {
            layers.add(inner);
        }
        Object source = layers.get(layers.size() - 1);
        Object url = get(source, "getJdbcUrl", "getUrl");
        Arguments.check(
                url != null,
                "a " + source.getClass().getName()
                        + " does not tell its URL; give the PostgreSQL feed a URL and properties");
        Login login = new Login(String.valueOf(url), dataSource);
        if (get(source, "getDataSourceProperties", "getDbProperties", "getConnectionProperties")
                instanceof Map<?, ?> more) {
            more.forEach(login::set);
        }
        for (Object layer : layers) {
            // HikariCP's may be overridden to give a token that soon expires.
            Object holder = Objects.requireNonNullElse(get(layer, "getCredentials"), layer);
            Object user = Objects.requireNonNullElseGet(
                    get(holder, "getUsername", "getUser"), () -> hidden(layer, "username"));
            Object password =
                    Objects.requireNonNullElseGet(get(holder, "getPassword"), () -> hidden(layer, "password"));
            if (!user.equals("") || (layer.equals(source) && !password.equals(""))) {
                login.set("user", user.equals("") ? null : user);
                login.set("password", password.equals("") ? null : password);
                // The driver lets a URL's parameters win, but its own data source does not.
                login.overridesUrl = get(source, "getJdbcUrl") == null && get(source, "getServerNames") != null;
                break;
            }
        }
        return login;
    }

    /** Returns a field of Spring's adapter for credentials, which has no getters; or else an empty text. */
    private static Object hidden(Object layer, String name) {
        for (Class<?> type = layer.getClass(); type != null; type = type.getSuperclass()) {
            if (type.getSimpleName().equals("UserCredentialsDataSourceAdapter")) {
                try {
                    Field field = type.getDeclaredField(name);
                    field.setAccessible(true);
                    return Objects.requireNonNullElse(field.get(layer), "");
                } catch (ReflectiveOperationException e) {
                    throw new LinkageError("This version of Spring's data source adapter is not supported", e);
                }
            }
        }
        return "";
    }

    private void set(Object name, @Nullable Object value) {
        if (value != null) {
            properties.setProperty(name.toString(), value.toString());
        }
    }

    /** Returns the first value that one of these getters has, if the class has it. */
    private static @Nullable Object get(Object bean, String... getters) {
        for (String getter : getters) {
            Object value = call(bean, getter);
            if (value != null && !value.equals(bean)) {
                return value;
            }
        }
        return null;
    }

    /** It looks for the method in a public class, since the bean's own may be an anonymous one that overrides it. */
    private static @Nullable Object call(Object bean, String getter) {
        for (Class<?> type = bean.getClass(); type != null; type = type.getSuperclass()) {
            try {
                Method method = type.getMethod(getter);
                if (method.canAccess(bean)) {
                    return method.invoke(bean);
                }
            } catch (NoSuchMethodException absent) {
                return null;
            } catch (ReflectiveOperationException e) {
                // As when a token cannot be had. Some pools refuse to tell a password, which the server then asks for.
                if (getter.equals("getCredentials")) {
                    throw new ColqlException(
                            ErrorCode.IO_ERROR, null, null, "the data source gave no credentials", e.getCause());
                }
                return null;
            }
        }
        return null;
    }

    /** Returns the URL with more parameters, which win over its own and over the properties. */
    String url(String parameters) {
        StringBuilder whole =
                new StringBuilder(url).append(url.contains("?") ? "&" : "?").append(parameters);
        for (String name : overridesUrl ? List.of("user", "password") : List.<String>of()) {
            if (url.contains(name + "=") && properties.containsKey(name)) {
                whole.append('&')
                        .append(name)
                        .append('=')
                        .append(URLEncoder.encode(properties.getProperty(name), UTF_8));
            }
        }
        return whole.toString();
    }

    Properties properties() {
        return properties;
    }

    /** Returns the data source that it was copied from, if any. */
    @Nullable
    DataSource pool() {
        return pool;
    }

    /** Equal logins give connections that one table can pass on to another. */
    @Override
    public boolean equals(@Nullable Object other) {
        return other instanceof Login that && url.equals(that.url) && properties.equals(that.properties);
    }

    @Override
    public int hashCode() {
        return url.hashCode();
    }
}
