package io.colql.spring;

import static io.colql.spring.Contexts.BARE;
import static io.colql.spring.Contexts.describe;
import static io.colql.spring.Contexts.tables;
import static org.assertj.core.api.Assertions.assertThat;

import io.colql.ColTable;
import io.colql.Schema;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.springframework.boot.test.context.runner.ApplicationContextRunner;

/** Tables whose names differ only in case or punctuation, or cannot be in a path. */
class SimilarNamesTest {
    private static final List<String> NAMES = List.of("a.b", "a/b", "a b", "a_b", "a-b", "A.B");

    @Test
    void entriesInBracketsAreTablesOfTheirOwnWithTheirOwnColumns() {
        ApplicationContextRunner runner = BARE.withPropertyValues("colql.tables.ab.columns.plain=int32");
        for (String name : NAMES) {
            runner = runner.withPropertyValues("colql.tables[" + name + "].columns.c" + NAMES.indexOf(name) + "=int32");
        }

        runner.run(context -> {
            assertThat(tables(context).all()).hasSize(NAMES.size() + 1);
            assertThat(tables(context).find("ab").orElseThrow().schema().names())
                    .containsExactly("plain");
            for (String name : NAMES) {
                assertThat(tables(context).find(name).orElseThrow().schema().names())
                        .containsExactly("c" + NAMES.indexOf(name));
            }
        });
    }

    @Test
    void aTableTakesTheEntryWithItsVeryName() {
        Schema schema = Schema.builder().column("id", "int32").build();
        BARE.withPropertyValues(
                        "colql.loading.enabled=false",
                        "colql.tables[a.b].sorted-indexes=id",
                        "colql.tables[a/b].equality-indexes=id")
                .run(context -> {
                    ColTableFactory factory = context.getBean(ColTableFactory.class);
                    assertThat(List.of("a.b", "a/b", "a b"))
                            .map(name -> indexesOf(factory.create(name, schema)))
                            .containsExactly(List.of("sorted:id"), List.of("equality:id"), List.of());
                });
    }

    private static List<String> indexesOf(ColTable<?> table) {
        return table.diagnostics().indexes().stream().map(index -> index.name()).toList();
    }

    @Test
    void theEndpointTakesANameInHex() {
        BARE.withPropertyValues("colql.tables[a/é].columns.id=int32", "colql.tables[~61].columns.id=int32")
                .run(context -> {
                    assertThat(describe(context, "~612fc3a9").name()).isEqualTo("a/é");
                    assertThat(describe(context, "~61").name()).isEqualTo("~61");
                    assertThat(List.of("~", "~6", "~zz", "~62")).allMatch(name -> describe(context, name) == null);
                });
    }
}
