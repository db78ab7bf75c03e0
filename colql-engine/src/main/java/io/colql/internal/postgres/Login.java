package io.colql.internal.postgres;

import io.colql.internal.util.Arguments;
import java.util.List;
import java.util.Map;
import java.util.Properties;
import javax.sql.DataSource;
import org.jspecify.annotations.Nullable;

/** Where and as whom to connect. It uses no class of the driver, which may be absent. */
public final class Login {
    private final String url;
    private final Properties properties = new Properties();

    public Login(String url, Properties properties) {
        Arguments.check(
                url.startsWith("jdbc:postgresql:"), "the URL of a PostgreSQL feed must start with jdbc:postgresql:");
        this.url = url;
        properties.stringPropertyNames().forEach(name -> set(name, properties.getProperty(name)));
        properties.forEach(this::set); // A pool's may be numbers and booleans.
    }

    /** JDBC has no way to ask for these, but the common data sources agree on a few getters. */
    public static Login of(DataSource dataSource) {
        Object source = dataSource;
        for (Object inner = source;
                inner != null;
                inner = get(source, "getTargetDataSource", "getPoolProperties", "getDataSource")) {
            source = inner;
        }
        Object url = get(source, "getJdbcUrl", "getUrl");
        Arguments.check(
                url != null,
                "a " + source.getClass().getName()
                        + " does not tell its URL; give the PostgreSQL feed a URL and properties");
        Login login = new Login(String.valueOf(url), new Properties());
        if (get(source, "getDataSourceProperties", "getDbProperties", "getConnectionProperties")
                instanceof Map<?, ?> more) {
            more.forEach(login::set);
        }
        login.set("user", get(source, "getUsername", "getUser"));
        login.set("password", get(source, "getPassword"));
        return login;
    }

    private void set(Object name, @Nullable Object value) {
        if (value != null) {
            properties.setProperty(name.toString(), value.toString());
        }
    }

    /** Returns the first value that one of these getters has, if the class has it. */
    private static @Nullable Object get(Object bean, String... getters) {
        for (String getter : getters) {
            try {
                Object value = bean.getClass().getMethod(getter).invoke(bean);
                if (value != null && !value.equals(bean)) {
                    return value;
                }
            } catch (ReflectiveOperationException absent) {
                // The next may be there.
            }
        }
        return null;
    }

    /** Returns the URL with more parameters, which win over its own and over the properties. */
    String url(String parameters) {
        return url + (url.contains("?") ? "&" : "?") + parameters;
    }

    Properties properties() {
        return properties;
    }

    /** Returns what is equal for logins that can share a slot. */
    Object identity() {
        return List.of(url, properties.getProperty("user", ""), properties.getProperty("currentSchema", ""));
    }
}
