package io.colql.internal.snapshot;

import static org.assertj.core.api.Assertions.assertThat;

import io.colql.ColTable;
import io.colql.Row;
import java.io.File;
import java.io.IOException;
import java.io.InputStream;
import java.io.OutputStream;
import java.nio.channels.Channels;
import java.nio.channels.FileChannel;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardCopyOption;
import java.nio.file.StandardOpenOption;
import java.util.Map;
import java.util.UUID;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** The examples of docs/snapshots.md. */
class SnapshotsDocExamplesTest {
    record Order(long id, String country) {}

    private final ColTable<Order> orders = ColTable.of(Order.class);
    private Path file;

    @BeforeEach
    void fill(@TempDir Path folder) {
        file = folder.resolve("orders.colql");
        orders.insert(new Order(1, "DE"));
    }

    @Test
    void writeAndRestore() throws IOException {
        try (OutputStream out = Files.newOutputStream(file)) {
            orders.writeTo(out);
        }
        orders.clear();

        try (InputStream in = Files.newInputStream(file)) {
            orders.restore(in);
        }

        assertThat(orders.query().list()).containsExactly(new Order(1, "DE"));
    }

    @Test
    void replaceAndRead() throws IOException {
        replaceAndRead(file);
        assertThat(file.getParent().toFile().list()).containsExactly("orders.colql");
    }

    @Test
    void replaceAndReadByABareName() throws IOException {
        Path bare = Path.of(UUID.randomUUID() + ".colql");
        try {
            replaceAndRead(bare);
        } finally {
            Files.deleteIfExists(bare);
        }
    }

    private void replaceAndRead(Path file) throws IOException {
        Files.writeString(file, "the previous snapshot");

        Path folder = file.toAbsolutePath().getParent();
        Path temporary = Files.createTempFile(folder, "orders", ".tmp");
        try (FileChannel channel = FileChannel.open(temporary, StandardOpenOption.WRITE)) {
            orders.writeTo(Channels.newOutputStream(channel));
            channel.force(true);
            Files.move(temporary, file, StandardCopyOption.ATOMIC_MOVE);
        } finally {
            Files.deleteIfExists(temporary);
        }
        if (File.separatorChar == '/') { // Windows cannot open a folder.
            try (FileChannel channel = FileChannel.open(folder)) {
                channel.force(true);
            }
        }

        try (InputStream in = Files.newInputStream(file)) {
            ColTable<Row> rows = ColTable.read(in);
            assertThat(rows.query().list()).containsExactly(Row.of(Map.of("id", 1L, "country", "DE")));
        }
    }
}
