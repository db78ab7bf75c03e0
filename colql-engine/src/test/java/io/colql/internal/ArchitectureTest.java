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
import java.util.ArrayDeque;
import java.util.Deque;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.TreeMap;
import java.util.TreeSet;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;

class ArchitectureTest {
    private static final JavaClasses ENGINE = new ClassFileImporter()
            .importUrl(ColTable.class.getProtectionDomain().getCodeSource().getLocation());

    @Test
    void internalPackagesFormNoCycle() {
        slices().matching("io.colql.internal.(**)").should().beFreeOfCycles().check(ENGINE);
    }

    /** Within a package classes may know each other, as a sealed family must. */
    @Test
    void noCircleOfClassesCrossesAPackage() {
        assertThat(circlesAcrossPackages(usesOf(ENGINE))).isEmpty();
    }

    @Test
    void aCircleThroughAPublicClassIsFound() {
        Map<String, Set<String>> uses = Map.of(
                "api.A",
                Set.of("impl.B"),
                "impl.B",
                Set.of("impl.C"),
                "impl.C",
                Set.of("api.A", "impl.D"),
                "impl.D",
                Set.of("impl.E"),
                "impl.E",
                Set.of("impl.D"));

        assertThat(circlesAcrossPackages(uses)).containsExactly("api.A -> impl.B", "impl.C -> api.A");
    }

    @Test
    void internalsUseNoFacade() {
        Map<String, Set<String>> uses = usesOf(ENGINE);
        // A facade is a public class from which the terms of a query can be reached.
        List<String> facades = uses.keySet().stream()
                .filter(name -> !isInternal(name)
                        && reach(uses, name).stream()
                                .anyMatch(used -> used.startsWith("io.colql.internal.expression.")))
                .toList();

        assertThat(facades)
                .contains("io.colql.ColTable", "io.colql.Results", "io.colql.Condition")
                .doesNotContain("io.colql.Row");
        assertThat(uses).allSatisfy((name, used) -> {
            if (isInternal(name)) {
                assertThat(used).as(name).doesNotContainAnyElementsOf(facades);
            }
        });
    }

    /** Returns the engine's classes that each one uses, counting a nested class as the one around it. */
    private static Map<String, Set<String>> usesOf(JavaClasses classes) {
        Map<String, Set<String>> uses = new TreeMap<>();
        for (JavaClass type : classes) {
            type.getDirectDependenciesFromSelf().stream()
                    .map(dependency -> outermost(dependency.getTargetClass().getBaseComponentType()))
                    .filter(name -> name.startsWith("io.colql."))
                    .forEach(uses.computeIfAbsent(outermost(type), name -> new TreeSet<>())::add);
        }
        return uses;
    }

    /** Returns each use across packages that leads back to where it began. */
    private static List<String> circlesAcrossPackages(Map<String, Set<String>> uses) {
        Map<String, Set<String>> reached = new HashMap<>();
        return uses.entrySet().stream()
                .flatMap(user -> user.getValue().stream()
                        .filter(used -> !packageOf(used).equals(packageOf(user.getKey())))
                        .filter(used -> reached.computeIfAbsent(used, from -> reach(uses, from))
                                .contains(user.getKey()))
                        .map(used -> user.getKey() + " -> " + used))
                .sorted()
                .toList();
    }

    private static Set<String> reach(Map<String, Set<String>> uses, String from) {
        Set<String> reached = new HashSet<>();
        for (Deque<String> open = new ArrayDeque<>(List.of(from)); !open.isEmpty(); ) {
            uses.getOrDefault(open.pop(), Set.of()).stream()
                    .filter(reached::add)
                    .forEach(open::push);
        }
        return reached;
    }

    private static String outermost(JavaClass type) {
        return type.getName().replaceFirst("\\$.*", "");
    }

    private static String packageOf(String name) {
        return name.substring(0, Math.max(0, name.lastIndexOf('.')));
    }

    private static boolean isInternal(String name) {
        return name.startsWith("io.colql.internal.");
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
