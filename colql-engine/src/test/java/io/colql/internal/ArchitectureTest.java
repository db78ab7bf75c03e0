package io.colql.internal;

import static com.tngtech.archunit.lang.syntax.ArchRuleDefinition.noClasses;
import static com.tngtech.archunit.library.dependencies.SlicesRuleDefinition.slices;
import static org.assertj.core.api.Assertions.assertThat;

import com.tngtech.archunit.base.DescribedPredicate;
import com.tngtech.archunit.core.domain.JavaClass;
import com.tngtech.archunit.core.domain.JavaClasses;
import com.tngtech.archunit.core.importer.ClassFileImporter;
import com.tngtech.archunit.library.dependencies.SliceAssignment;
import com.tngtech.archunit.library.dependencies.SliceIdentifier;
import io.colql.ColTable;
import java.lang.reflect.Executable;
import java.lang.reflect.Field;
import java.lang.reflect.Member;
import java.lang.reflect.Modifier;
import java.lang.reflect.Type;
import java.util.List;
import java.util.Set;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;

class ArchitectureTest {
    private static final JavaClasses ENGINE = new ClassFileImporter()
            .importUrl(ColTable.class.getProtectionDomain().getCodeSource().getLocation());

    /** The public classes from which the terms of a query can be reached. The other public classes are plain values. */
    private static final Set<String> FACADES = ENGINE.stream()
            .filter(type -> !isInternal(type)
                    && type.getTransitiveDependenciesFromSelf().stream()
                            .anyMatch(use ->
                                    use.getTargetClass().getPackageName().equals("io.colql.internal.expression")))
            .map(ArchitectureTest::outermost)
            .collect(Collectors.toSet());

    /** Each internal package is a slice, the facades together are one, and so is each public value. */
    @Test
    void nothingFormsACycle() {
        SliceAssignment layers = new SliceAssignment() {
            @Override
            public SliceIdentifier getIdentifierOf(JavaClass type) {
                if (outermost(type).equals("io.colql.Row")) {
                    // It is the public face of that package's values.
                    return SliceIdentifier.of("io.colql.internal.row");
                }
                if (isInternal(type)) {
                    return SliceIdentifier.of(type.getPackageName());
                }
                return SliceIdentifier.of(FACADES.contains(outermost(type)) ? "facades" : outermost(type));
            }

            @Override
            public String getDescription() {
                return "internal packages, facades and public values";
            }
        };

        slices().assignedFrom(layers).should().beFreeOfCycles().check(ENGINE);
    }

    @Test
    void internalsUseNoFacade() {
        assertThat(FACADES)
                .contains("io.colql.ColTable", "io.colql.Results", "io.colql.Condition")
                .doesNotContain("io.colql.Row");
        noClasses()
                .that()
                .resideInAPackage("io.colql.internal..")
                .should()
                .dependOnClassesThat(
                        DescribedPredicate.describe("are facades", type -> FACADES.contains(outermost(type))))
                .check(ENGINE);
    }

    private static String outermost(JavaClass type) {
        return type.getBaseComponentType().getName().replaceFirst("\\$.*", "");
    }

    private static boolean isInternal(JavaClass type) {
        return type.getPackageName().startsWith("io.colql.internal");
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
