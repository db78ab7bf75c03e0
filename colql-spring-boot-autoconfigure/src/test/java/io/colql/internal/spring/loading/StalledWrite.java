package io.colql.internal.spring.loading;

import io.colql.ColTable;
import java.io.FilterOutputStream;
import java.io.IOException;
import java.nio.file.Path;

/** Writes a snapshot as the starter does, but halts partway, so that a test can kill the process right there. */
public final class StalledWrite {
    public static final String STALLED = "stalled";

    private StalledWrite() {}

    public static void begin(Path file, ColTable<?> table) throws IOException {
        SnapshotFile.prepare(file)
                .replace(out -> table.writeTo(new FilterOutputStream(out) {
                    private int written;

                    @Override
                    public void write(int b) throws IOException {
                        super.write(b);
                        if (++written == 10_000) {
                            flush();
                            System.out.println(STALLED);
                            // Returns only if the test has gone without killing this process.
                            Runtime.getRuntime().halt(System.in.read());
                        }
                    }
                }));
    }
}
