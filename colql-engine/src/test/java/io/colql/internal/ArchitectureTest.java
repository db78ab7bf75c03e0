package io.colql.internal;

import static com.tngtech.archunit.lang.syntax.ArchRuleDefinition.noClasses;
import static com.tngtech.archunit.library.dependencies.SlicesRuleDefinition.slices;
import static org.assertj.core.api.Assertions.assertThat;

import com.tngtech.archunit.core.domain.JavaClass;
import com.tngtech.archunit.core.domain.JavaClasses;
import com.tngtech.archunit.core.importer.ClassFileImporter;
import io.colql.ColTable;
import java.lang.reflect.Executable;
import java.lang.reflect.Field;
import java.lang.reflect.Member;
import java.lang.reflect.Modifier;
import java.lang.reflect.Type;
import java.util.List;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;

class ArchitectureTest {
    private static final JavaClasses ENGINE = new ClassFileImporter()
            .importUrl(ColTable.class.getProtectionDomain().getCodeSource().getLocation());

    @Test
    void internalPackagesFormNoCycle() {
        slices().matching("io.colql.internal.(*)..").should().beFreeOfCycles().check(ENGINE);
    }

    @Test
    void theEngineNeedsNoSpring() {
        noClasses()
                .should()
                .dependOnClassesThat()
                .resideInAPackage("org.springframework..")
                .check(ENGINE);
    }

    @Test
    void noPublicSignatureShowsAnInternalType() {
        List<String> signatures = ENGINE.stream()
                .filter(type -> !type.getPackageName().startsWith("io.colql.internal"))
                .map(JavaClass::reflect)
                .filter(type -> Modifier.isPublic(type.getModifiers()))
                .flatMap(ArchitectureTest::signaturesOf)
                .toList();
        assertThat(signatures)
                .anyMatch(signature -> signature.contains("ColTable.snapshot"))
                .noneMatch(signature -> signature.contains("io.colql.internal") || signature.contains("it.unimi"));
    }

    private static Stream<String> signaturesOf(Class<?> type) {
        Stream<Type> supertypes =
                Stream.concat(Stream.ofNullable(type.getGenericSuperclass()), Stream.of(type.getGenericInterfaces()));
        Stream<String> members = Stream.<Member[]>of(
                        type.getDeclaredConstructors(), type.getDeclaredMethods(), type.getDeclaredFields())
                .flatMap(Stream::of)
                .filter(member -> (member.getModifiers() & (Modifier.PUBLIC | Modifier.PROTECTED)) != 0)
                .map(member -> member instanceof Field field
                        ? field.toGenericString()
                        : ((Executable) member).toGenericString());
        return Stream.concat(supertypes.map(supertype -> type + " is a " + supertype.getTypeName()), members);
    }
}
