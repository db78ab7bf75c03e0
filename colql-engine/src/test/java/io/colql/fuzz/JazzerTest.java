package io.colql.fuzz;

import static java.nio.charset.StandardCharsets.ISO_8859_1;
import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.concurrent.TimeUnit;
import java.util.stream.Stream;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.MethodSource;

/**
 * Runs Jazzer on each target for {@code colql.fuzz.seconds}, in a JVM with a small heap. The corpus, the log and any
 * failing input stay in {@code target/fuzz}, and a later run goes on from that corpus. {@code
 * colql.fuzz.target} chooses targets by a regular expression.
 */
@Tag("long")
class JazzerTest {
    private static final int SECONDS = Integer.getInteger("colql.fuzz.seconds", 60);
    private static final String TARGET_PROPERTY = "colql.fuzz.target";

    static Stream<FuzzTarget> chosen() {
        return FuzzTarget.all().filter(target -> target.name().matches(System.getProperty(TARGET_PROPERTY, ".*")));
    }

    /** What Jazzer calls. */
    public static final class Entry {
        private static final FuzzTarget TARGET = chosen().findFirst().orElseThrow();

        private Entry() {}

        /** Loads and instruments the classes, which would otherwise count against the first input's time. */
        public static void fuzzerInitialize() {
            TARGET.seeds().forEach(TARGET::accepts);
        }

        public static void fuzzerTestOneInput(byte[] input) {
            TARGET.accepts(input);
        }
    }

    @ParameterizedTest
    @MethodSource("chosen")
    void jazzerFindsNothing(FuzzTarget target) throws IOException, InterruptedException {
        Path folder = Path.of("target", "fuzz", target.name());
        Path corpus = Files.createDirectories(folder.resolve("corpus"));
        List<byte[]> seeds = target.seeds();
        for (int index = 0; index < seeds.size(); index++) {
            Files.write(corpus.resolve("seed-" + index), seeds.get(index));
        }
        Path log = folder.resolve("log.txt");

        Process jazzer = new ProcessBuilder(
                        Path.of(System.getProperty("java.home"), "bin", "java").toString(),
                        "-Xmx256m",
                        "-XX:+UseSerialGC",
                        "-XX:-OmitStackTraceInFastThrow",
                        "-D" + TARGET_PROPERTY + "=" + target,
                        "-cp",
                        System.getProperty("java.class.path"),
                        "com.code_intelligence.jazzer.Jazzer",
                        "--target_class=" + Entry.class.getName(),
                        "--instrumentation_includes=io.colql.**",
                        "--custom_hook_includes=io.colql.**",
                        "-max_total_time=" + SECONDS,
                        "-max_len=8192",
                        "-timeout=10",
                        "corpus")
                .directory(folder.toFile())
                .redirectErrorStream(true)
                .redirectOutput(log.toFile())
                .start();
        try {
            assertThat(jazzer.waitFor(SECONDS + 120L, TimeUnit.SECONDS))
                    .as("Jazzer ended")
                    .isTrue();
        } finally {
            jazzer.destroyForcibly();
        }

        List<String> lines = Files.readAllLines(log, ISO_8859_1);
        String ending = String.join("\n", lines.subList(Math.max(0, lines.size() - 60), lines.size()));
        assertThat(jazzer.exitValue()).as(ending).isZero();
        assertThat(ending).containsPattern("Done \\d+ runs");
    }
}
