package io.colql.spring;

import static io.colql.Columns.col;
import static io.colql.Columns.search;
import static io.colql.spring.Contexts.BARE;
import static io.colql.spring.Contexts.describe;
import static io.colql.spring.Contexts.failureReport;
import static io.colql.spring.Contexts.table;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import com.fasterxml.jackson.core.type.TypeReference;
import com.fasterxml.jackson.databind.ObjectMapper;
import io.colql.ColTable;
import io.colql.PrimaryKey;
import io.colql.Query;
import io.colql.Row;
import io.colql.Search;
import io.colql.internal.spring.actuator.Descriptors;
import io.colql.internal.util.BadRequestException;
import io.colql.spring.data.ColqlPages;
import java.io.IOException;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;
import org.springframework.boot.test.context.runner.ApplicationContextRunner;
import org.springframework.data.domain.KeysetScrollPosition;
import org.springframework.data.domain.PageRequest;
import org.springframework.data.domain.ScrollPosition;
import org.springframework.data.domain.Sort;
import org.springframework.data.domain.Window;

class WordSearchTest {
    record Dish(@PrimaryKey int id, String name) {}

    private static final ApplicationContextRunner NOTES = BARE.withPropertyValues(
            "colql.tables.notes.columns.longText=string", "colql.tables.notes.columns.name=string");

    private static ColTable<Dish> dishes(String... names) {
        ColTable<Dish> dishes = ColTable.builder(Dish.class).build();
        IntStream.range(0, names.length).forEach(id -> dishes.insert(new Dish(id, names[id])));
        return dishes;
    }

    @Test
    void propertiesDeclareIndexesAndAnalyzers() {
        NOTES.withPropertyValues(
                        "colql.tables.notes.search-indexes=longText,name",
                        "colql.tables.notes.sorted-indexes=name collate fr",
                        "colql.tables.notes.analyzers.longText=org.apache.lucene.analysis.en.EnglishAnalyzer")
                .run(context -> {
                    ColTable<Row> notes = table(context, Row.class);
                    notes.insert(Row.of(Map.of("longText", "She runs", "name", "Zoë")));

                    assertThat(notes.where(search("running zoe", col("longText"), col("name"))
                                            .matches())
                                    .count())
                            .isEqualTo(1);
                    assertThat(describe(context, "notes").indexes())
                            .extracting(Descriptors.Index::name)
                            .containsExactlyInAnyOrder("search:longText", "search:name", "sorted:name collate fr");
                });
    }

    @Test
    void aWrongAnalyzerStopsTheStartAndNamesItsProperty() {
        for (String type : List.of("no.such.Analyzer", "java.lang.String")) {
            NOTES.withPropertyValues("colql.tables.notes.analyzers.name=" + type)
                    .run(context ->
                            assertThat(failureReport(context)).contains(type, "colql.tables.notes.analyzers.name"));
        }
    }

    @Test
    void adviceNamesTheSearchIndexThatThenSilencesIt() {
        NOTES.run(context -> {
            ColTable<Row> notes = table(context, Row.class);
            notes.insertMany(Collections.nCopies(10_000, Row.of(Map.of("longText", "a", "name", "b"))));
            for (int i = 0; i < 20; i++) {
                assertThat(notes.where(search("c", col("name")).matches()).count())
                        .isZero();
            }

            assertThat(describe(context, "notes").advice())
                    .singleElement()
                    .extracting(Descriptors.Advice::message)
                    .asString()
                    .contains("'name'", "@SearchIndex", "search-indexes");
            notes.createSearchIndex("name");
            assertThat(describe(context, "notes").advice()).isEmpty();
        });
    }

    @Test
    void aPageableTakesALanguage() {
        Query<Dish> query = dishes("Zinc", "Éclair", "eau", "Fondue").query();
        PageRequest first = PageRequest.of(0, 2, Sort.by("name", "id"));

        assertThat(ColqlPages.page(query, first, Locale.FRENCH))
                .extracting(Dish::name)
                .containsExactly("eau", "Éclair");
        assertThat(ColqlPages.slice(query, first.next(), Locale.FRENCH))
                .extracting(Dish::name)
                .containsExactly("Fondue", "Zinc");
    }

    @Test
    void aKeysetByRankAndLanguageGoesThroughJson() throws IOException {
        Search<Dish> hit = search("tart", col(Dish::name));
        Query<Dish> query = dishes("tarte", "zèbre tart", "étuve tart", "pie", "tart", "étuve tart")
                .where(hit.matches())
                .orderBy(hit.rank().asc());
        ObjectMapper json = new ObjectMapper();
        List<Dish> read = new ArrayList<>();
        ScrollPosition position = ScrollPosition.keyset();
        for (int page = 0; page < 5; page++) {
            Window<Dish> window = ColqlPages.window(query, Sort.by("name"), position, 1, Locale.FRENCH);
            read.addAll(window.getContent());
            String sent = json.writeValueAsString(((KeysetScrollPosition) window.positionAt(0)).getKeys());
            position = ScrollPosition.forward(json.readValue(sent, new TypeReference<Map<String, Object>>() {}));
        }

        assertThat(read).extracting(Dish::id).containsExactly(4, 2, 5, 1, 0);
        ScrollPosition forged = ScrollPosition.forward(Map.of("rank(name)", "x", "id", 1));
        assertThatThrownBy(() -> ColqlPages.window(query, Sort.unsorted(), forged, 1))
                .isInstanceOf(BadRequestException.class);
    }

    @Test
    void tooMuchTypedTextIsTheClientsMistake() {
        assertThatThrownBy(() -> search("a".repeat(1001), col(Dish::name))).isInstanceOf(BadRequestException.class);
    }
}
