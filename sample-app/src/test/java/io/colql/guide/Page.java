package io.colql.guide;

import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.regex.Pattern;

/** A page of the manual, from which a test takes the SQL, the markup or the answer that a reader sees. */
public enum Page {
    README("README.md"),
    GUIDE("docs/guide.md");

    private static final Pattern BLOCK = Pattern.compile("(?ms)^ *```\\w+\\n(.*?)^ *```");

    private final String path;

    Page(String path) {
        this.path = path;
    }

    /** Returns the one code block that has this text. */
    public String block(String text) {
        try {
            List<String> blocks = BLOCK.matcher(
                            Files.readString(Path.of("..", path)).replace("\r", ""))
                    .results()
                    .map(match -> match.group(1))
                    .filter(block -> block.contains(text))
                    .toList();
            assertThat(blocks).as("blocks of %s with %s", path, text).hasSize(1);
            return blocks.get(0);
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }
}
