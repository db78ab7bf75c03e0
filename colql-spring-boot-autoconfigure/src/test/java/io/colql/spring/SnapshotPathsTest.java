package io.colql.spring;

import static io.colql.spring.Contexts.SHOP;
import static io.colql.spring.Contexts.customerNames;
import static io.colql.spring.Contexts.customers;
import static io.colql.spring.Contexts.describe;
import static io.colql.spring.Contexts.failureReport;
import static io.colql.spring.Contexts.tables;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatExceptionOfType;
import static org.junit.jupiter.api.Assumptions.assumeTrue;
import static org.mockito.Mockito.doThrow;
import static org.mockito.Mockito.mock;
import static org.mockito.Mockito.mockStatic;

import io.colql.ColqlException;
import io.colql.ErrorCode;
import io.colql.spring.shop.Customer;
import java.io.IOException;
import java.net.StandardProtocolFamily;
import java.net.UnixDomainSocketAddress;
import java.nio.channels.AsynchronousFileChannel;
import java.nio.channels.ServerSocketChannel;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.UUID;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;
import org.junit.jupiter.api.condition.DisabledOnOs;
import org.junit.jupiter.api.condition.EnabledOnOs;
import org.junit.jupiter.api.condition.OS;
import org.junit.jupiter.api.io.TempDir;
import org.mockito.MockedStatic;
import org.springframework.boot.test.context.runner.ApplicationContextRunner;

/** Places for a snapshot file that are unusual, or cannot work. */
@Timeout(120)
@DisabledOnOs(OS.WINDOWS)
class SnapshotPathsTest {
    @TempDir
    Path folder;

    private static ApplicationContextRunner savedTo(Object path) {
        return SHOP.withPropertyValues("colql.tables.customers.snapshot.path=" + path);
    }

    @Test
    void aBareFileNameIsInTheWorkingFolder() throws IOException {
        String name = UUID.randomUUID() + ".colql";
        try {
            savedTo(name).run(context -> customers(context).insert(new Customer(1, "Ada")));
            savedTo(name).run(context -> assertThat(customerNames(context)).containsExactly("Ada"));
        } finally {
            Files.deleteIfExists(Path.of(name));
        }
    }

    /** The folder that fails here is not the file's own, but the one in which the starter created that. */
    @Test
    void aFolderThatCannotBeForcedToTheDiskFailsTheWrite() throws IOException {
        Path parent = folder.toRealPath();
        AsynchronousFileChannel sound = mock(AsynchronousFileChannel.class);
        AsynchronousFileChannel failing = mock(AsynchronousFileChannel.class);
        doThrow(new IOException("Input/output error")).when(failing).force(true);

        savedTo(parent.resolve("state/customers.colql")).run(context -> {
            try (MockedStatic<AsynchronousFileChannel> channels = mockStatic(AsynchronousFileChannel.class)) {
                channels.when(() -> AsynchronousFileChannel.open(parent.resolve("state")))
                        .thenReturn(sound);
                channels.when(() -> AsynchronousFileChannel.open(parent)).thenReturn(failing);

                assertThatExceptionOfType(ColqlException.class)
                        .isThrownBy(() -> tables(context).writeSnapshot("customers"))
                        .matches(e -> e.code() == ErrorCode.IO_ERROR)
                        .withStackTraceContaining("cannot force " + parent + " to the disk");
            }
            assertThat(describe(context, "customers").snapshot().lastError()).contains("FolderNotSynced");
        });
    }

    @Test
    void anInterruptedThreadStillWrites() {
        savedTo(folder.resolve("customers.colql")).run(context -> {
            Thread.currentThread().interrupt();
            try {
                tables(context).writeSnapshot("customers");
            } finally {
                assertThat(Thread.interrupted()).isTrue();
            }
            assertThat(describe(context, "customers").snapshot().writeCount()).isEqualTo(1);
        });
    }

    @Test
    void aNameThatLeavesNoRoomForTheTemporaryFilesIsRefused() {
        savedTo(folder.resolve("n".repeat(254)))
                .run(context -> assertThat(failureReport(context)).contains("too long", "snapshot.path"));
    }

    @Test
    void aSpecialFileIsRefused() throws IOException {
        Path socket = folder.resolve("s");
        try (ServerSocketChannel channel = ServerSocketChannel.open(StandardProtocolFamily.UNIX)) {
            channel.bind(UnixDomainSocketAddress.of(socket));
            savedTo(socket).run(context -> assertThat(failureReport(context)).contains("not a regular file"));
        }
    }

    /** Mounts one file over another, as a container's volume does, for a child JVM alone. */
    @Test
    @EnabledOnOs(OS.LINUX)
    void aFileThatIsMountedAloneIsRefused() throws Exception {
        Path volume = Files.createFile(folder.resolve("volume"));
        Path file = Files.createFile(folder.resolve("my customers.colql"));
        assumeTrue(whileMounted(volume, file, "echo", "mounted").equals("mounted\n"), "this user may not mount");

        String java = Path.of(System.getProperty("java.home"), "bin", "java").toString();
        String classPath = System.getProperty("java.class.path");
        assertThat(whileMounted(
                        volume,
                        file,
                        java,
                        "-XX:TieredStopAtLevel=1",
                        "-cp",
                        classPath,
                        Start.class.getName(),
                        "" + file))
                .contains("is mounted as a single file", "mount its folder", "colql.tables.customers.snapshot.path");
    }

    static final class Start {
        private Start() {}

        public static void main(String[] arguments) {
            savedTo(arguments[0]).run(context -> System.out.println(failureReport(context)));
        }
    }

    private static String whileMounted(Path volume, Path file, String... command) throws Exception {
        String mountAndRun = "mount --bind \"$1\" \"$2\" && shift 2 && exec \"$@\"";
        List<String> words = new ArrayList<>(List.of("env", "unshare", "--map-root-user", "--mount"));
        words.addAll(List.of("sh", "-c", mountAndRun, "sh", volume.toString(), file.toString()));
        words.addAll(List.of(command));
        Process process = new ProcessBuilder(words).redirectErrorStream(true).start();
        try {
            return new String(process.getInputStream().readAllBytes(), StandardCharsets.UTF_8);
        } finally {
            process.destroyForcibly().waitFor();
        }
    }
}
