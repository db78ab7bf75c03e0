package io.colql.spring;

import static org.assertj.core.api.Assertions.assertThat;

import io.colql.ColTable;
import io.colql.Row;
import java.io.File;
import java.nio.charset.StandardCharsets;
import java.nio.file.Path;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import java.util.function.Supplier;
import java.util.stream.Collectors;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;

/** An application that requires only {@code io.colql} has the engine on the module path, and the starter off it. */
class EngineAsModuleTest {
    static final class Start {
        private Start() {}

        public static void main(String[] arguments) {
            Contexts.BARE
                    .withBean("feed", Supplier.class, () -> () -> List.of(Map.of("id", 7)))
                    .withPropertyValues("colql.tables.ids.columns.id=int32", "colql.tables.ids.source.bean=feed")
                    .run(context -> System.out.println(ColTable.class.getModule() + " holds "
                            + Contexts.table(context, Row.class).size()));
        }
    }

    @Test
    @Timeout(120)
    void theStarterReachesTheEnginesInternals() throws Exception {
        String classPath = System.getProperty("java.class.path");
        String modulePath = Arrays.stream(classPath.split(File.pathSeparator, -1))
                .filter(entry -> entry.matches(".*(colql-engine|fastcsv|fastutil).*"))
                .collect(Collectors.joining(File.pathSeparator));
        Process java = new ProcessBuilder(
                        Path.of(System.getProperty("java.home"), "bin", "java").toString(),
                        "-XX:TieredStopAtLevel=1",
                        "--module-path=" + modulePath,
                        "--add-modules=io.colql",
                        "--class-path=" + classPath,
                        Start.class.getName())
                .redirectErrorStream(true)
                .start();
        try {
            assertThat(new String(java.getInputStream().readAllBytes(), StandardCharsets.UTF_8))
                    .contains("module io.colql holds 1");
        } finally {
            java.destroyForcibly().waitFor();
        }
    }
}
