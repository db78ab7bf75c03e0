package io.colql.bench;

import io.colql.ColTable;
import java.io.IOException;
import java.io.InputStream;
import java.io.OutputStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.TimeUnit;
import org.openjdk.jmh.annotations.Benchmark;
import org.openjdk.jmh.annotations.BenchmarkMode;
import org.openjdk.jmh.annotations.Fork;
import org.openjdk.jmh.annotations.Measurement;
import org.openjdk.jmh.annotations.Mode;
import org.openjdk.jmh.annotations.OutputTimeUnit;
import org.openjdk.jmh.annotations.Param;
import org.openjdk.jmh.annotations.Scope;
import org.openjdk.jmh.annotations.Setup;
import org.openjdk.jmh.annotations.State;
import org.openjdk.jmh.annotations.TearDown;
import org.openjdk.jmh.annotations.Warmup;

/**
 * Restores a snapshot of orders into a table without indexes, beside reading the file's bytes into arrays and doing
 * nothing more. The target is 3 times that. The file is in the operating system's cache, since a disk would add the same
 * cost to both sides and flatter the ratio.
 */
@State(Scope.Benchmark)
@BenchmarkMode(Mode.AverageTime)
@OutputTimeUnit(TimeUnit.MILLISECONDS)
@Warmup(iterations = 2, time = 1)
@Measurement(iterations = 5, time = 1)
@Fork(
        value = 1,
        jvmArgsAppend = {"-Xms3g", "-Xmx3g", "-XX:+UseG1GC", "-XX:+AlwaysPreTouch"})
public class SnapshotBenchmark {
    private static final int ARRAY_BYTES = 64 << 10;

    @Param("10000000")
    public int rows;

    private ColTable<Order> orders;
    private Path file;

    @Setup
    public void save() throws IOException {
        orders = ColTable.of(Order.class);
        orders.insertMany(Order.generate(rows));
        file = Files.createTempFile("orders", ".colql");
        try (OutputStream out = Files.newOutputStream(file)) {
            orders.writeTo(out);
        }
        if (Order.digest(restore().query()) != Order.digest(orders.query())) {
            throw new IllegalStateException("The restored rows differ");
        }
        System.out.println("The snapshot has " + Files.size(file) + " bytes");
    }

    @TearDown
    public void delete() throws IOException {
        Files.delete(file);
    }

    @Benchmark
    public List<byte[]> readBytes() throws IOException {
        List<byte[]> arrays = new ArrayList<>();
        try (InputStream in = Files.newInputStream(file)) {
            byte[] array;
            do {
                array = new byte[ARRAY_BYTES];
                arrays.add(array);
            } while (in.readNBytes(array, 0, ARRAY_BYTES) == ARRAY_BYTES);
        }
        return arrays;
    }

    @Benchmark
    public ColTable<Order> restore() throws IOException {
        ColTable<Order> restored = ColTable.of(Order.class);
        try (InputStream in = Files.newInputStream(file)) {
            restored.restore(in);
        }
        return restored;
    }

    /** Leaves out the disk. */
    @Benchmark
    public void write() {
        orders.writeTo(OutputStream.nullOutputStream());
    }
}
