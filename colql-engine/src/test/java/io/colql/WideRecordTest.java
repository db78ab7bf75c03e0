package io.colql;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatExceptionOfType;

import java.lang.reflect.Constructor;
import java.net.URL;
import java.net.URLClassLoader;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import java.util.stream.LongStream;
import javax.tools.ToolProvider;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** Records at the limit are too long to write out, so these are compiled as the test runs. */
class WideRecordTest {
    @TempDir
    Path folder;

    @Test
    void theWidestRecordWorksAndAWiderOneIsRefused() throws Exception {
        Path source =
                Files.writeString(folder.resolve("Records.java"), recordOf("Widest", 126) + recordOf("TooWide", 127));
        assertThat(ToolProvider.getSystemJavaCompiler().run(null, null, null, "-proc:none", source.toString()))
                .isZero();

        try (URLClassLoader loader =
                new URLClassLoader(new URL[] {folder.toUri().toURL()})) {
            assertRoundTrip(loader.loadClass("Widest").asSubclass(Record.class));
            Class<? extends Record> tooWide = loader.loadClass("TooWide").asSubclass(Record.class);
            assertThatExceptionOfType(ColqlException.class)
                    .isThrownBy(() -> ColTable.of(tooWide))
                    .withMessageStartingWith("LIMIT_EXCEEDED: expected at most 252 components");
        }
    }

    private static <T extends Record> void assertRoundTrip(Class<T> type) throws ReflectiveOperationException {
        Constructor<?> constructor = type.getDeclaredConstructors()[0];
        constructor.setAccessible(true);
        T row = type.cast(
                constructor.newInstance(LongStream.range(0, 126).boxed().toArray()));
        ColTable<T> table = ColTable.of(type);

        table.insert(row);

        assertThat(table.query().list()).containsExactly(row);
    }

    private static String recordOf(String name, int longs) {
        return IntStream.range(0, longs)
                .mapToObj(i -> "long c" + i)
                .collect(Collectors.joining(", ", "record " + name + "(", ") {}\n"));
    }
}
