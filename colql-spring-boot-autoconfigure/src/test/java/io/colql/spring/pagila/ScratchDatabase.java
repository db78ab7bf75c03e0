package io.colql.spring.pagila;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.io.IOException;
import java.io.InputStream;
import java.io.StringReader;
import java.nio.file.Files;
import java.nio.file.Path;
import java.sql.Connection;
import java.sql.DriverManager;
import java.sql.SQLException;
import java.sql.Statement;
import java.util.UUID;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.zip.GZIPInputStream;
import org.postgresql.PGConnection;
import org.springframework.jdbc.core.JdbcTemplate;
import org.springframework.jdbc.datasource.DriverManagerDataSource;

/** A new database on the throw-away server that {@code .ci/feeds} starts. */
public final class ScratchDatabase {
    private static final Pattern COPY =
            Pattern.compile("^(COPY [^\\n]+);\\n(.*?)^\\\\\\.$", Pattern.MULTILINE | Pattern.DOTALL);

    private final String url;

    public ScratchDatabase(String serverUrl) {
        String name = "d" + UUID.randomUUID().toString().replace("-", "");
        new JdbcTemplate(new DriverManagerDataSource(serverUrl)).execute("create database " + name);
        this.url = serverUrl.replace("/postgres?", "/" + name + "?");
    }

    /** Returns the URL without the user and the password. */
    public String address() {
        return url.replaceFirst("\\?.*", "");
    }

    public String password() {
        return url.replaceFirst(".*password=", "");
    }

    /** Returns the properties with which Boot connects to it. */
    public String[] properties() {
        return new String[] {
            "spring.datasource.url=" + address(),
            "spring.datasource.username=colql",
            "spring.datasource.password=" + password()
        };
    }

    public JdbcTemplate sql() {
        return new JdbcTemplate(new DriverManagerDataSource(url));
    }

    public Connection connect() throws SQLException {
        return DriverManager.getConnection(url);
    }

    /** Runs Pagila's two scripts, from the folder of test data. */
    public void loadPagila(String testData) throws IOException, SQLException {
        Path folder = Path.of(testData, "data", "pagila");
        try (Connection connection = connect();
                Statement statement = connection.createStatement();
                InputStream data = new GZIPInputStream(Files.newInputStream(folder.resolve("pagila-data.sql.gz")))) {
            statement.execute("do $$ begin create role postgres; exception when duplicate_object then end $$");
            statement.execute(Files.readString(folder.resolve("pagila-schema.sql")));
            statement.execute("set session_replication_role = replica"); // Spares checking each foreign key.
            for (Matcher copy = COPY.matcher(new String(data.readAllBytes(), UTF_8)); copy.find(); ) {
                connection
                        .unwrap(PGConnection.class)
                        .getCopyAPI()
                        .copyIn(copy.group(1), new StringReader(copy.group(2)));
            }
        }
    }
}
