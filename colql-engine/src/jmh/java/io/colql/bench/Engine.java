package io.colql.bench;

import java.util.Locale;

/** The engines that are measured. */
enum Engine {
    COLQL("ColQL", 200),
    DUCKDB("DuckDB", 0),
    CQENGINE("CQEngine", 900),
    LUCENE("Lucene", 1200),
    LIST("List and maps", 400);

    private static final long MOST_MEGABYTES = 12 * 1024;

    final String title;
    private final long heapBytesPerRow;

    Engine(String title, long heapBytesPerRow) {
        this.title = title;
        this.heapBytesPerRow = heapBytesPerRow;
    }

    String id() {
        return name().toLowerCase(Locale.ROOT);
    }

    /** Returns a heap that leaves the engine's collector plenty of room. */
    long heapMegabytes(int rows) {
        return Math.min(MOST_MEGABYTES, 512 + rows * heapBytesPerRow / (1 << 20));
    }
}
