package io.colql;

import static io.colql.Columns.col;
import static io.colql.Columns.lookup;
import static io.colql.Columns.search;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.colql.testing.ManualClock;
import io.colql.testing.ManualExecutor;
import java.text.Normalizer;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.concurrent.BlockingQueue;
import java.util.concurrent.LinkedBlockingQueue;
import java.util.concurrent.TimeUnit;
import java.util.stream.IntStream;
import org.apache.lucene.analysis.Analyzer;
import org.apache.lucene.analysis.core.WhitespaceAnalyzer;
import org.apache.lucene.analysis.en.EnglishAnalyzer;
import org.assertj.core.api.ThrowableAssert.ThrowingCallable;
import org.jspecify.annotations.Nullable;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

class SearchTest {
    record Film(
            @PrimaryKey int id,
            @SearchIndex String title,
            @SearchIndex @Nullable String description) {}

    private static final TextColumn<Film> TITLE = col(Film::title);
    private static final TextColumn<Film> DESCRIPTION = col(Film::description);

    /** Each text is a title, and after a bar a description. */
    private static ColTable<Film> films(String... texts) {
        ColTable<Film> films =
                ColTable.builder(Film.class).executor(new ManualExecutor()).build();
        films.replaceAll(IntStream.range(0, texts.length)
                .mapToObj(id -> {
                    String[] parts = texts[id].split("\\|", -1);
                    return new Film(id, parts[0], parts.length > 1 ? parts[1] : null);
                })
                .toList());
        return films;
    }

    /** Returns the ids by rank, which must be the same with and without the indexes. */
    private static List<Integer> ranked(Search<Film> hit, String... texts) {
        ColTable<Film> films = films(texts);
        Query<Film> query = films.where(hit.matches()).orderBy(hit.rank().asc());
        List<Film> indexed = query.list();
        films.dropSearchIndex(TITLE);
        assertThat(query.list()).isEqualTo(indexed);
        return indexed.stream().map(Film::id).toList();
    }

    private static Search<Film> typed(String text) {
        return search(text, TITLE, DESCRIPTION);
    }

    private static void assertRefused(ErrorCode code, ThrowingCallable call) {
        assertThatThrownBy(call)
                .isInstanceOfSatisfying(
                        ColqlException.class, e -> assertThat(e.code()).isEqualTo(code));
    }

    enum Genre {
        SCIENCE_FICTION,
        DRAMA
    }

    record Listing(
            @SearchIndex String title,
            @SearchIndex Genre genre,
            @SearchIndex Set<Genre> others) {}

    @ParameterizedTest
    @ValueSource(strings = {"fiction", "science fiction", "SCIENCE_FICTION", "science_fi"})
    void anUnderscoreInTheNameOfAConstantIsASpace(String text) {
        List<Listing> rows = List.of(
                new Listing("Alien", Genre.SCIENCE_FICTION, Set.of()),
                new Listing("Brazil", Genre.DRAMA, Set.of(Genre.SCIENCE_FICTION)),
                new Listing("Science", Genre.DRAMA, Set.of()));
        ColTable<Listing> listings = ColTable.of(Listing.class);
        listings.replaceAll(rows);
        Query<Listing> found = listings.where(
                search(text, col("title"), col("genre"), col("others")).matches());

        assertThat(found.list()).isEqualTo(rows.subList(0, 2));
        listings.dropSearchIndex("genre");
        assertThat(found.list()).isEqualTo(rows.subList(0, 2));
    }

    @ParameterizedTest
    @CsvSource(delimiter = ';', quoteCharacter = '"', textBlock = """
            kettle;Red kettle;true
            ettle;Red kettle;false
            KET red;Red kettle;true
            red pot;Red kettle;false
            acad dino;ACADEMY|A dinosaur's story;true
            creme brulee;Crème brûlée dish;true
            CRÈME;creme;true
            oeuf;Œufs en neige;true
            eclair;L’éclair au café;true
            l'ecl;L’éclair au café;true
            chef's;Chef’s knife;true
            chef´s;Chef's knife;true
            chef`s;Chefʼs knife;true
            chef‘s;Chef＇s knife;true
            chef's;Chef salad;false
            strasse;Große Straße;true
            GROẞE;grosse;true
            muller;Müller;true
            istanbul;İSTANBUL;true
            ISPARTA isik;ışık Isparta;true
            ΟΔΟΣ;οδός Ερμού;true
            οδος;Οδοστρωτήρας;true
            αθηνα;Σπάρτη;false
            水壶;不锈钢电水壶;true
            钢;不锈钢电水壶;true
            茶壶;不锈钢电水壶;false
            usb;快充USB线;true
            ｶﾒﾗ;カメラ;true
            fine;ﬁne;true
            proof;Water-proof;true
            title:red* AND (;Title red and;false
            +red -kettle* (;Red kettle;true
            red OR pot;Red kettle;false
            """)
    void eachTypedWordBeginsSomeWord(String text, String stored, boolean matches) {
        for (Normalizer.Form form : Normalizer.Form.values()) {
            assertThat(ranked(typed(text), Normalizer.normalize(stored, form)))
                    .as("%s", form)
                    .hasSize(matches ? 1 : 0);
        }
        assertThat(ranked(typed(Normalizer.normalize(text, Normalizer.Form.NFD)), stored))
                .hasSize(matches ? 1 : 0);
    }

    @ParameterizedTest
    @ValueSource(strings = {"  ", "\t", "\n", "\u00a0", "\u202f", "\u2009", "\u3000", "\u200b"})
    void everyKindOfSpacePartsWords(String space) {
        assertThat(ranked(typed("bucket"), "Zinc" + space + "bucket")).containsExactly(0);
        assertThat(ranked(typed(space + "bucket" + space + "zinc" + space), "Zinc bucket"))
                .containsExactly(0);
    }

    @ParameterizedTest
    @ValueSource(strings = {"", "  ", "*?!", "'"})
    void textWithoutWordsMatchesEveryRowInItsOwnOrder(String text) {
        assertThat(ranked(typed(text), "a long one", "b", "")).containsExactly(0, 1, 2);
        assertThat(films("a").where(typed(text).matches().not()).count()).isZero();
    }

    @ParameterizedTest
    @CsvSource({
        "ketle,kettle,true", "kettel,kettles,true", "kattle,kettle,true", "xkettle,kettle,true", "katle,kettle,false",
        "pott,pots,false", "dinasuar,dinosaur,false", "dinasuars,dinosaurs,true", "danasuars,dinosaurs,false",
                "12345,12346,false"
    })
    void typosAreAllowedByTheLengthOfTheTypedWord(String text, String stored, boolean matches) {
        assertThat(ranked(typed(text), stored)).isEmpty();
        assertThat(ranked(typed(text).withTypos(), stored)).hasSize(matches ? 1 : 0);
    }

    @Test
    void rankGoesByTyposThenWholeWordsThenColumnsThenLength() {
        assertThat(ranked(
                        typed("kettle").withTypos(),
                        "kattle",
                        "a|kettles",
                        "kettles of old",
                        "a|kettle",
                        "big red kettle",
                        "red kettle",
                        "pot"))
                .containsExactly(5, 4, 3, 2, 1, 0);
    }

    @Test
    void aRowThatDoesNotMatchHasNoRank() {
        ColTable<Film> films = films("pot", "kettle");
        Search<Film> hit = typed("ket");

        assertThat(films.where(hit.matches().not()).list()).extracting(Film::id).containsExactly(0);
        assertThat(films.where(hit.rank().isNull()).list()).extracting(Film::id).containsExactly(0);
        assertThat(films.query().orderBy(hit.rank().asc()).list())
                .extracting(Film::id)
                .containsExactly(1, 0);
    }

    @Test
    void pagesGoOnBehindARowByItsRank() {
        ColTable<Film> films = films("red pots", "red pot", "pan", "old pot", "a|pot", "big old pot");
        Search<Film> hit = typed("pot");
        Query<Film> query = films.where(hit.matches()).orderBy(hit.rank().asc());
        List<Film> all = query.list();

        assertThat(all).extracting(Film::id).containsExactly(1, 3, 5, 4, 0);
        for (int i = 0; i < all.size(); i++) {
            assertThat(query.after(all.get(i)).list()).isEqualTo(all.subList(i + 1, all.size()));
        }
    }

    @Test
    void aWatchHearsOfRowsThatComeToMatch() throws InterruptedException {
        ColTable<Film> films = films("red pot", "pan");
        Search<Film> hit = typed("pot");
        BlockingQueue<Changes<Film>> heard = new LinkedBlockingQueue<>();
        films.where(hit.matches()).orderBy(hit.rank().asc()).limit(1).watch(heard::add);
        assertThat(heard.poll(1, TimeUnit.MINUTES))
                .extracting(Change::after)
                .containsExactly(new Film(0, "red pot", null));

        films.insert(new Film(2, "a longer pot", null));
        films.updateBy(col(Film::id), 1, TITLE.to("Pot"));
        assertThat(heard.poll(1, TimeUnit.MINUTES))
                .extracting(Change::after)
                .containsExactlyInAnyOrder(null, new Film(1, "Pot", null));
    }

    @Test
    void longTextIsRefusedAndNeverShown() {
        ColTable<Film> films = films("a");
        assertThat(films.where(typed("a ".repeat(64)).matches()).count()).isEqualTo(1);
        assertThat(films.where(typed("a".repeat(1000)).withTypos().matches()).count())
                .isZero();
        assertRefused(
                ErrorCode.LIMIT_EXCEEDED,
                () -> films.where(typed("a ".repeat(65)).matches()));
        assertRefused(ErrorCode.LIMIT_EXCEEDED, () -> typed("a".repeat(1001)));

        Search<Film> hit = typed("secret");
        QueryPlan plan = films.where(hit.matches()).orderBy(hit.rank().asc()).explain();
        assertThat(plan + " " + hit + " " + hit.matches() + " " + hit.rank()).doesNotContain("secret");
        assertThat(plan.selectedIndex()).isEqualTo("search:title,search:description");
    }

    @Test
    void onlyTextCanBeSearched() {
        ColTable<Film> films = films("a");
        assertRefused(
                ErrorCode.TYPE_MISMATCH,
                () -> films.where(search("1", col(Film::id)).matches()));
        assertRefused(ErrorCode.INVALID_INDEX, () -> films.createSearchIndex("id"));
        assertRefused(ErrorCode.INVALID_INDEX, () -> films.createSearchIndex("title+description"));
        assertRefused(ErrorCode.INVALID_ARGUMENT, () -> search("a"));
        assertRefused(
                ErrorCode.INVALID_SCHEMA, () -> ColTable.builder(Film.class).analyzer("title", String.class));
        assertRefused(
                ErrorCode.INVALID_SCHEMA, () -> ColTable.builder(Film.class).analyzer("id", EnglishAnalyzer.class));
    }

    @Test
    void diagnosticsCountTheColumnsThatLackAnIndex() {
        ColTable<Film> films = films("a");
        films.dropSearchIndex("description");
        assertThat(films.where(typed("a").matches()).count()).isEqualTo(1);

        assertThat(films.diagnostics().columns())
                .extracting(ColumnDiagnostics::unindexedSearchScans)
                .containsExactly(0L, 0L, 1L);
        assertThat(films.where(TITLE.eq("a")).explain().reasonCode()).isEqualTo(ReasonCode.NO_INDEX_FOR_COLUMN);
    }

    @Test
    void rowTablesSearchSetsDictionariesAndLookUpsByName() {
        ColTable<Film> films = films("Red kettle", "Pot");
        ColTable<Row> items = ColTable.builder(Schema.builder()
                        .column("film", "int32")
                        .column("tags", "set(string)?")
                        .column("kind", "dictionary(Cast iron, Zinc)")
                        .build())
                .searchIndex("tags", "kind")
                .build();
        items.insert(Row.of(Map.of("film", 0, "tags", Set.of("Küche", "sale"), "kind", "Zinc")));
        items.insert(Row.of(Map.of("film", 1, "kind", "Cast iron")));

        assertThat(items.where(search("kuc zin", col("tags"), col("kind")).matches())
                        .countBy("film"))
                .isEqualTo(Map.of(0, 1L));
        assertThat(items.where(search("iron pot", lookup(col("film"), films, col("title")), col("kind"))
                                .matches())
                        .countBy("film"))
                .isEqualTo(Map.of(1, 1L));
    }

    record Copy(int film, int store) {}

    @Test
    void relationsAndChoicesTakeASearch() {
        ColTable<Film> films = films("Red kettle", "Pot", "Kettles");
        ColTable<Copy> copies = ColTable.builder(Copy.class).build();
        copies.insertMany(List.of(new Copy(0, 1), new Copy(1, 1), new Copy(2, 2)));
        Condition<Film> kettle = typed("ket").matches();
        Query<Film> first =
                films.query().orderBy(Columns.when(kettle, 1).otherwise(0).asc());

        assertThat(copies.where(Columns.related(col(Copy::film), films, col(Film::id))
                                .where(kettle)
                                .exists())
                        .list())
                .extracting(Copy::film)
                .containsExactly(0, 2);
        assertThat(first.list()).extracting(Film::id).containsExactly(1, 0, 2);
    }

    record Shoe(
            @SearchIndex(analyzer = EnglishAnalyzer.class) String name,
            @SearchIndex String code) {}

    @Test
    void aColumnKeepsItsOwnAnalyzerWithOrWithoutItsIndex() {
        ColTable<Shoe> shoes = ColTable.builder(Shoe.class)
                .analyzer("code", new WhitespaceAnalyzer())
                .build();
        shoes.insertMany(List.of(new Shoe("Made for the run", "AB-12"), new Shoe("Walks", "12-AB")));
        for (int pass = 0; pass < 2; pass++) {
            for (String text : List.of("running", "the runs", "AB-1 running", "AB-1")) {
                assertThat(shoes.where(search(text, col(Shoe::name), col(Shoe::code))
                                        .matches())
                                .list())
                        .as(text)
                        .extracting(Shoe::code)
                        .containsExactly("AB-12");
            }
            shoes.dropSearchIndex("name");
        }
    }

    @Test
    void anAnalyzerThatThrowsFailsTheRebuildAndNoWrite() {
        Analyzer broken = new Analyzer() {
            @Override
            protected TokenStreamComponents createComponents(String field) {
                throw new IllegalStateException("secret");
            }
        };
        ColTable<Film> films = ColTable.builder(Film.class)
                .analyzer("title", broken)
                .onIndexEvent(event -> {})
                .build();
        films.insert(new Film(1, "a", null));

        assertRefused(ErrorCode.REBUILD_FAILED, films::rebuildIndexes);
        IndexDiagnostics index = films.diagnostics().index("search:title").orElseThrow();
        assertThat(index.state()).isEqualTo(IndexState.FAILED);
        assertThat(index.lastError()).contains("IllegalStateException").doesNotContain("secret");
    }

    @Test
    void theIndexIsPatchedQueuedAndRebuiltLikeAnyOther() {
        ManualExecutor executor = new ManualExecutor();
        ColTable<Film> films = ColTable.builder(Film.class)
                .indexing(IndexingPolicy.defaults().withMode(IndexingPolicy.Mode.BACKGROUND))
                .executor(executor)
                .clock(new ManualClock())
                .build();
        films.replaceAll(List.of(new Film(1, "Pot", null)));
        Query<Film> kettles = films.where(typed("ket").matches());
        films.updateBy(col(Film::id), 1, TITLE.to("Kettle"));

        assertThat(kettles.explain().indexState()).isEqualTo(IndexState.DIRTY);
        assertThat(kettles.count()).isEqualTo(1);
        assertThat(kettles.explain().scanType()).isEqualTo(ScanType.PATCHED);
        assertThat(kettles.explain().indexState()).isEqualTo(IndexState.QUEUED);
        executor.runAll();
        assertThat(kettles.explain().scanType()).isEqualTo(ScanType.INDEX);
        assertThat(kettles.count()).isEqualTo(1);
    }
}
