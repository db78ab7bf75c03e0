package io.colql;

import static org.assertj.core.api.Assertions.assertThat;

import de.siegmar.fastcsv.reader.CsvReader;
import io.colql.internal.expression.Accessors;
import it.unimi.dsi.fastutil.ints.IntList;
import java.io.File;
import java.io.IOException;
import java.io.PrintWriter;
import java.io.StringWriter;
import java.net.URI;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.concurrent.TimeUnit;
import java.util.spi.ToolProvider;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** Compiles and runs small modular applications, which name none of the engine's own libraries. */
class ModulePathTest {
    private static final String LIBRARIES =
            locations(ColTable.class, CsvReader.class, IntList.class, Nullable.class, org.h2.Driver.class);

    private static final String SHOP = """
            package shop;

            import static io.colql.Columns.col;

            import io.colql.*;
            import io.colql.source.*;
            import java.io.*;
            import java.nio.file.*;

            public class Main {
                record Order(@UniqueIndex long id, String item, @SortedIndex double amount) {}

                public static void main(String[] arguments) throws Exception {
                    Path file = Files.writeString(Path.of("orders.csv"), "id,item,amount\\n1,tea,1.5\\n2,salt,2.5\\n");
                    ColTable<Order> orders = ColTable.of(Order.class);
                    Csv.from(file).replaceRowsOf(orders);
                    System.out.println(orders.where(col(Order::amount).gt(2)).list());

                    org.h2.jdbcx.JdbcDataSource database = new org.h2.jdbcx.JdbcDataSource();
                    database.setURL("jdbc:h2:mem:");
                    Jdbc.from(database, "select 3 id, 'rice' item, 4 amount").replaceRowsOf(orders);
                    ByteArrayOutputStream snapshot = new ByteArrayOutputStream();
                    orders.writeTo(snapshot);
                    orders.restore(new ByteArrayInputStream(snapshot.toByteArray()));
                    System.out.println(orders.query().list());
                    System.out.println(ColTable.class.getModule().getName());
                }
            }
            """;

    @TempDir
    Path folder;

    @Test
    void anApplicationLoadsQueriesAndSavesATable() throws Exception {
        assertThat(run("requires com.h2database; requires java.naming; opens shop to io.colql;", SHOP))
                .containsExactly(
                        "[Order[id=2, item=salt, amount=2.5]]", "[Order[id=3, item=rice, amount=4.0]]", "io.colql");
    }

    @Test
    void aPackageThatIsNotOpenIsNamedAsTheCause() throws Exception {
        String main = """
                package shop;

                import io.colql.*;

                public class Main {
                    record Order(long id) {}

                    public static void main(String[] arguments) {
                        for (Runnable use : new Runnable[] {() -> ColTable.of(Order.class), () -> Columns.col(Order::id)}) {
                            try {
                                use.run();
                            } catch (ColqlException e) {
                                System.out.println(e.getMessage());
                            }
                        }
                    }
                }
                """;

        assertThat(run("", main)).hasSize(2).allSatisfy(line -> assertThat(line).contains("open", "to ColQL"));
    }

    @Test
    void theInternalsCannotBeCompiledAgainst() throws IOException {
        assertThat(compile("", "package shop; class Main { " + Accessors.class.getName() + " hidden; }"))
                .contains("compiler.err.package.not.visible");
    }

    private List<String> run(String directives, String main) throws Exception {
        assertThat(compile(directives, main)).isEmpty();
        Path output = folder.resolve("output.txt");
        Process java = new ProcessBuilder(
                        Path.of(System.getProperty("java.home"), "bin", "java").toString(),
                        "-XX:TieredStopAtLevel=1",
                        "--module-path=" + LIBRARIES + File.pathSeparator + "classes",
                        "--module=shop/shop.Main")
                .directory(folder.toFile())
                .redirectErrorStream(true)
                .redirectOutput(output.toFile())
                .start();
        try {
            assertThat(java.waitFor(2, TimeUnit.MINUTES)).isTrue();
        } finally {
            java.destroyForcibly();
        }
        assertThat(java.exitValue()).as(Files.readString(output)).isZero();
        return Files.readAllLines(output).stream()
                .filter(line -> !line.startsWith("Picked up "))
                .toList();
    }

    /** Returns the compiler's complaints. */
    private String compile(String directives, String main) throws IOException {
        String descriptor = "module shop { requires io.colql; " + directives + " }";
        StringWriter complaints = new StringWriter();
        PrintWriter out = new PrintWriter(complaints, true);
        ToolProvider.findFirst("javac")
                .orElseThrow()
                .run(
                        out,
                        out,
                        "-XDrawDiagnostics",
                        "-proc:none",
                        "--module-path=" + LIBRARIES,
                        "-d",
                        folder.resolve("classes").toString(),
                        Files.writeString(folder.resolve("module-info.java"), descriptor)
                                .toString(),
                        Files.writeString(folder.resolve("Main.java"), main).toString());
        return complaints.toString();
    }

    private static String locations(Class<?>... types) {
        return Stream.of(types)
                .map(type -> type.getProtectionDomain().getCodeSource().getLocation())
                .map(url -> Path.of(URI.create(url.toString())).toString())
                .collect(Collectors.joining(File.pathSeparator));
    }
}
