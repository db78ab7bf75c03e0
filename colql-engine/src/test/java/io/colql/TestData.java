package io.colql;

import static org.junit.jupiter.api.Assumptions.assumeFalse;

import java.nio.file.Path;

/** The files that are too large for the repository, in the folder that {@code -Dcolql.testdata} names. */
public final class TestData {
    private TestData() {}

    /** Returns a file in that folder, or skips the test if no folder is named. */
    public static Path file(String relative) {
        String folder = System.getProperty("colql.testdata", "");
        assumeFalse(folder.isBlank(), "colql.testdata is not set");
        return Path.of(folder, relative);
    }
}
