package io.colql.spring;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.colql.ColTable;
import io.colql.spring.autoconfigure.ColqlAutoConfiguration;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.stream.Stream;
import javax.tools.ToolProvider;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.springframework.aot.generate.ClassNameGenerator;
import org.springframework.aot.generate.DefaultGenerationContext;
import org.springframework.aot.generate.FileSystemGeneratedFiles;
import org.springframework.boot.autoconfigure.AutoConfigurationPackages;
import org.springframework.context.annotation.AnnotationConfigApplicationContext;
import org.springframework.context.aot.ApplicationContextAotGenerator;
import org.springframework.javapoet.ClassName;

/** The code that AOT processing generates for records' tables. {@code .ci/compat} also runs such code. */
class AotTest {
    @TempDir
    Path folder;

    private void generateFor(String recordsPackage) {
        DefaultGenerationContext generation = new DefaultGenerationContext(
                new ClassNameGenerator(ClassName.get("example", "Application")), new FileSystemGeneratedFiles(folder));
        try (AnnotationConfigApplicationContext context = new AnnotationConfigApplicationContext()) {
            AutoConfigurationPackages.register(context, recordsPackage);
            context.register(ColqlAutoConfiguration.class);
            new ApplicationContextAotGenerator().processAheadOfTime(context, generation);
        }
        generation.writeGeneratedContent();
    }

    @Test
    void compilesForRecordsThatAreNotPublicOrAreInsideSuchAClass() throws IOException {
        generateFor("io.colql.spring.hidden");

        Path generated = folder.resolve("sources");
        assertThat(Files.readString(generated.resolve("io/colql/spring/hidden/Depot__BeanDefinitions.java")))
                .contains("Depot.Crate.class", "Depot.Pallet.class", ColTable.class.getName());
        String classPath = System.getProperty("java.class.path");
        ByteArrayOutputStream errors = new ByteArrayOutputStream();
        try (Stream<Path> files = Files.walk(generated)) {
            Stream<String> sources = files.map(Path::toString).filter(file -> file.endsWith(".java"));
            String[] arguments = Stream.concat(
                            Stream.of("-proc:none", "-cp", classPath, "-d", folder.toString()), sources)
                    .toArray(String[]::new);
            int status = ToolProvider.getSystemJavaCompiler().run(null, null, errors, arguments);
            assertThat(status).as(errors.toString(StandardCharsets.UTF_8)).isZero();
        }
    }

    @Test
    void refusesAPrivateRecordByName() {
        assertThatThrownBy(() -> generateFor("io.colql.spring.secret"))
                .hasStackTraceContaining("io.colql.spring.secret.Vault$Bar is private");
    }
}
