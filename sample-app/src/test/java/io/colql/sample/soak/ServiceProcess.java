package io.colql.sample.soak;

import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;

import io.colql.sample.Api;
import io.colql.sample.SampleApplication;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.Optional;
import java.util.regex.Pattern;

/** The service in a JVM of its own, so that its heap and its pauses are not the test's. */
final class ServiceProcess implements AutoCloseable {
    private static final Pattern READY = Pattern.compile("Search the orders at http://127\\.0\\.0\\.1:(\\d+)/");

    private final Path log = Path.of("target", "soak-service.log");
    private final Process process;

    ServiceProcess(int rows, String heap) throws IOException {
        process = new ProcessBuilder(
                        tool("java"),
                        "-Xmx" + heap,
                        "-XX:+ExitOnOutOfMemoryError",
                        "-cp",
                        System.getProperty("java.class.path"),
                        SampleApplication.class.getName(),
                        "--server.port=0",
                        "--sample.orders=" + rows)
                .redirectErrorStream(true)
                .redirectOutput(log.toFile())
                .start();
    }

    Api awaitReady() {
        await().atMost(Duration.ofMinutes(10)).until(() -> !process.isAlive() || port().isPresent());
        return new Api(port().orElseThrow(() -> new AssertionError("The service did not start:\n" + log())));
    }

    private Optional<Integer> port() {
        return READY.matcher(log()).results().findFirst().map(match -> Integer.valueOf(match.group(1)));
    }

    String log() {
        try {
            return Files.readString(log);
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }

    void collectGarbage() throws IOException, InterruptedException {
        Process jcmd = new ProcessBuilder(tool("jcmd"), String.valueOf(process.pid()), "GC.run")
                .redirectOutput(ProcessBuilder.Redirect.DISCARD)
                .start();
        assertThat(jcmd.waitFor()).isZero();
    }

    private static String tool(String name) {
        return Path.of(System.getProperty("java.home"), "bin", name).toString();
    }

    @Override
    public void close() {
        process.destroyForcibly().onExit().join();
    }
}
