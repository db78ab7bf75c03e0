package io.colql.spring;

import static io.colql.spring.Contexts.SHOP;
import static io.colql.spring.Contexts.orders;
import static java.util.stream.Collectors.joining;
import static org.assertj.core.api.Assertions.assertThat;

import io.colql.ColTable;
import io.colql.ColqlException;
import io.colql.internal.spring.loading.StalledWrite;
import io.colql.spring.autoconfigure.ColqlAutoConfiguration;
import io.colql.spring.shop.Order;
import java.io.BufferedReader;
import java.io.File;
import java.io.IOException;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.function.Supplier;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;
import org.junit.jupiter.api.io.TempDir;
import org.springframework.boot.SpringApplication;
import org.springframework.boot.autoconfigure.AutoConfigurationPackage;
import org.springframework.boot.autoconfigure.ImportAutoConfiguration;
import org.springframework.context.annotation.Bean;

class SeparateProcessTest {
    /** What Boot's core starter and the engine bring. */
    private static final String REQUIRED = "(spring-(boot|boot-autoconfigure|core|jcl|beans|aop|context|expression)"
            + "|micrometer-(commons|observation)|logback-\\w+|slf4j-api|jakarta.annotation-api|snakeyaml"
            + "|colql-engine|fastutil-core|fastcsv|jspecify)-\\d.*";

    private static final String ACTUATOR = "(spring-boot-actuator|micrometer-core|HdrHistogram|LatencyUtils).*";

    @AutoConfigurationPackage(basePackageClasses = Order.class)
    @ImportAutoConfiguration(ColqlAutoConfiguration.class)
    static class Child {
        public static void main(String[] arguments) throws IOException {
            ColTables tables = SpringApplication.run(Child.class, "--colql.tables.orders.snapshot.path=" + arguments[0])
                    .getBean(ColTables.class);
            @SuppressWarnings("unchecked")
            ColTable<Order> orders = (ColTable<Order>) tables.find("orders").orElseThrow();
            orders.replaceAll(Order.generate(100));
            tables.writeSnapshot("orders");
            orders.replaceAll(Order.generate(50_000));
            StalledWrite.begin(Path.of(arguments[0]), orders);
        }
    }

    /** The child also shows that an application starts with no actuator, Micrometer or JDBC on its class path. */
    @Test
    @Timeout(value = 120, threadMode = Timeout.ThreadMode.SEPARATE_THREAD)
    void aProcessKilledWhileItWritesStartsAgainFromThePreviousSnapshot(@TempDir Path folder) throws Exception {
        Path file = folder.resolve("orders.colql");
        Process child = start(Child.class, REQUIRED, file.toString());
        try (BufferedReader output = child.inputReader()) {
            List<String> before = new ArrayList<>();
            boolean stalled = output.lines().peek(before::add).anyMatch(StalledWrite.STALLED::equals);
            assertThat(stalled).as("%s", before).isTrue();
            child.destroyForcibly().waitFor();
        } finally {
            child.destroyForcibly();
        }
        assertThat(folder.toFile().listFiles()).hasSize(2).allMatch(left -> left.length() > 0);

        SHOP.withPropertyValues("colql.tables.orders.snapshot.path=" + file).run(context -> {
            assertThat(orders(context).query().list()).isEqualTo(Order.generate(100));
            assertThat(folder.toFile().list()).containsExactly("orders.colql");
        });
    }

    /** Uses each path that would use one of those libraries. */
    @AutoConfigurationPackage(basePackageClasses = Order.class)
    @ImportAutoConfiguration(ColqlAutoConfiguration.class)
    static class Bare {
        @Bean
        Supplier<List<Order>> rows() {
            return () -> Order.generate(2);
        }

        public static void main(String[] arguments) {
            try (var context = SpringApplication.run(Bare.class, "--colql.tables.orders.source.bean=rows")) {
                ColTables tables = context.getBean(ColTables.class);
                @SuppressWarnings("unchecked")
                ColTable<Order> orders = (ColTable<Order>) tables.find("orders").orElseThrow();
                tables.afterCommit(orders, tx -> tx.insert(new Order(9, 0, 0, null, false)));
                System.out.println("notes: " + orders.query().countBy("note"));
                try {
                    orders.parseJson("{\"note\": null}");
                } catch (ColqlException e) {
                    System.out.println(e.getMessage());
                }
            }
        }
    }

    /** A class loader that only hides classes would still link against them. */
    @Test
    @Timeout(value = 120, threadMode = Timeout.ThreadMode.SEPARATE_THREAD)
    void theStarterWorksWithoutJacksonSpringDataOrTransactions() throws Exception {
        Process child = start(Bare.class, REQUIRED + "|" + ACTUATOR);
        try (BufferedReader lines = child.inputReader()) {
            String output = lines.lines().collect(joining("\n"));

            assertThat(child.waitFor()).as(output).isZero();
            assertThat(output)
                    .contains("notes: {note=2, null=1}", "parsing JSON needs jackson-databind")
                    .doesNotContain("NoClassDefFoundError", "ClassNotFoundException");
        } finally {
            child.destroyForcibly();
        }
    }

    /** Starts a JVM with the build's own classes, and of its jars only those whose names match. */
    private static Process start(Class<?> main, String jars, String... arguments) throws IOException {
        String classPath = Stream.of(System.getProperty("java.class.path").split(File.pathSeparator, -1))
                .filter(entry ->
                        !entry.endsWith(".jar") || new File(entry).getName().matches(jars))
                .collect(joining(File.pathSeparator));
        String java = Path.of(System.getProperty("java.home"), "bin", "java").toString();
        List<String> command =
                new ArrayList<>(List.of(java, "-XX:TieredStopAtLevel=1", "-cp", classPath, main.getName()));
        command.addAll(List.of(arguments));
        return new ProcessBuilder(command).redirectErrorStream(true).start();
    }
}
