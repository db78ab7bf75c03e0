package io.colql.internal.table;

import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.TimeUnit;

/** Runs a test's {@code main} in a JVM of its own, for what needs a capped heap, an agent or a clean slate. */
public final class ChildJvm {
    /** A short run is over before the optimizing compiler would pay off. */
    public static final String QUICK_START = "-XX:TieredStopAtLevel=1";

    private ChildJvm() {}

    /** Fails with the child's output unless it ends normally, and otherwise prints that output. */
    public static void run(Class<?> main, List<String> options, String... arguments)
            throws IOException, InterruptedException {
        List<String> command = new ArrayList<>();
        command.add(Path.of(System.getProperty("java.home"), "bin", "java").toString());
        command.addAll(List.of("-ea", "-XX:+UseSerialGC", "-cp", System.getProperty("java.class.path")));
        command.addAll(options);
        command.add(main.getName());
        command.addAll(List.of(arguments));
        Path log = Files.createTempFile("colql-child", ".log");
        Process child = new ProcessBuilder(command)
                .redirectErrorStream(true)
                .redirectOutput(log.toFile())
                .start();
        try {
            boolean ended = child.waitFor(15, TimeUnit.MINUTES);
            String output = new String(Files.readAllBytes(log), StandardCharsets.UTF_8);
            assertThat(ended && child.exitValue() == 0)
                    .withFailMessage("%s failed:%n%s", main.getSimpleName(), output)
                    .isTrue();
            System.out.print(output);
        } finally {
            child.destroyForcibly().waitFor();
            Files.delete(log);
        }
    }
}
