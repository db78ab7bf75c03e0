package io.colql;

import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;

/**
 * Each Java block of the README and the docs must stand in a source that the build compiles, line for line apart from
 * indentation, blank lines and imports. An example that goes stale then fails the build.
 */
class DocExamplesAreRealTest {
    private static final Path ROOT = Path.of("..");
    private static final Pattern BLOCK = Pattern.compile("(?ms)^[ \\t]*```java\\b[^\\n]*\\n(.*?)^[ \\t]*```");

    @Test
    void everyJavaBlockIsInACompiledSource() throws IOException {
        List<String> sources = new ArrayList<>();
        try (Stream<Path> modules = Files.list(ROOT)) {
            for (Path module : Stream.concat(modules, Stream.of(ROOT.resolve(".ci/compat-app")))
                    .toList()) {
                for (Path file : files(".java", module.resolve("src/main/java"), module.resolve("src/test/java"))) {
                    sources.add(essence(Files.readString(file)));
                }
            }
        }
        List<Path> pages = files(".md", ROOT.resolve("README.md"), ROOT.resolve("docs"));
        List<String> missing = new ArrayList<>();
        for (Path page : pages) {
            strayBlocks(Files.readString(page), sources).forEach(block -> missing.add(page + ":\n" + block));
        }

        assertThat(pages).isNotEmpty();
        assertThat(missing).as("examples that no compiled source holds").isEmpty();
    }

    @Test
    void aBlockThatDiffersIsFound() {
        List<String> sources = List.of(essence("class A {\n    int a = 1;\n\n    int b = 2;\n    int c = 3;\n}\n"));

        assertThat(strayBlocks("```java\nimport a.B;\nint a = 1;\nint b = 2;\n```\n", sources))
                .isEmpty();
        assertThat(strayBlocks("```java\nint a = 1;\nint c = 3;\n```\n", sources))
                .hasSize(1);
        assertThat(strayBlocks("- item\n  ```java\n  a = 1;\n  ```\n", sources)).hasSize(1);
    }

    private static List<String> strayBlocks(String page, List<String> sources) {
        return BLOCK.matcher(page)
                .results()
                .map(match -> match.group(1))
                .filter(block -> sources.stream().noneMatch(source -> source.contains(essence(block))))
                .toList();
    }

    private static String essence(String code) {
        return code.lines()
                .map(String::strip)
                .filter(line -> !line.isEmpty() && !line.startsWith("import "))
                .map(line -> line + "\n")
                .collect(Collectors.joining("", "\n", ""));
    }

    private static List<Path> files(String suffix, Path... roots) throws IOException {
        List<Path> found = new ArrayList<>();
        for (Path root : roots) {
            if (Files.exists(root)) {
                try (Stream<Path> files = Files.walk(root)) {
                    files.filter(file -> file.toString().endsWith(suffix)).forEach(found::add);
                }
            }
        }
        return found;
    }
}
