package io.colql.spring;

import static io.colql.spring.Contexts.SHOP;
import static io.colql.spring.Contexts.orders;
import static java.util.stream.Collectors.joining;
import static org.assertj.core.api.Assertions.assertThat;

import io.colql.ColTable;
import io.colql.internal.spring.loading.StalledWrite;
import io.colql.spring.autoconfigure.ColqlAutoConfiguration;
import io.colql.spring.shop.Order;
import java.io.BufferedReader;
import java.io.File;
import java.io.IOException;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;
import org.junit.jupiter.api.io.TempDir;
import org.springframework.boot.SpringApplication;
import org.springframework.boot.autoconfigure.AutoConfigurationPackage;
import org.springframework.boot.autoconfigure.ImportAutoConfiguration;

class SeparateProcessTest {
    private static final Pattern OPTIONAL_LIBRARY =
            Pattern.compile("actuator|micrometer-core|jdbc|Hikari|flyway|liquibase|spring-web|security|-test|jackson");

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
        String classPath = Stream.of(System.getProperty("java.class.path").split(File.pathSeparator, -1))
                .filter(entry -> !entry.endsWith(".jar")
                        || !OPTIONAL_LIBRARY.matcher(new File(entry).getName()).find())
                .collect(joining(File.pathSeparator));
        String java = Path.of(System.getProperty("java.home"), "bin", "java").toString();
        Process child = new ProcessBuilder(
                        java, "-XX:TieredStopAtLevel=1", "-cp", classPath, Child.class.getName(), file.toString())
                .redirectErrorStream(true)
                .start();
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
}
