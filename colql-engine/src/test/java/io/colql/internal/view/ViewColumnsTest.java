package io.colql.internal.view;

import static io.colql.Columns.col;
import static io.colql.Columns.lookup;
import static io.colql.Refusals.assertRefused;
import static org.assertj.core.api.Assertions.assertThat;

import io.colql.ColTable;
import io.colql.ColumnType;
import io.colql.Columns;
import io.colql.ErrorCode;
import io.colql.PrimaryKey;
import io.colql.Query;
import io.colql.Row;
import io.colql.SearchIndex;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import org.apache.lucene.analysis.en.EnglishAnalyzer;
import org.jspecify.annotations.Nullable;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;

/** What a view's columns take over from their sources, and from the view's own record. */
@Tag("edges")
class ViewColumnsTest {
    enum Size {
        SMALL,
        LARGE
    }

    record Code(String text) {}

    record Item(@PrimaryKey int id, Code code, Size size) {}

    record Note(@PrimaryKey int id, @Nullable String text) {}

    private final ColTable<Note> notes = ColTable.of(Note.class);

    @Test
    void eachValueKeepsTheConverterOfItsOwnTable() {
        record Pair(int id, Code code, Size size, Code otherCode, Size otherSize) {}
        ColTable<Item> items = ColTable.builder(Item.class)
                .converter(
                        Code.class,
                        ColumnType.STRING,
                        code -> "#" + code.text(),
                        (String text) -> new Code(text.substring(1)))
                .converter(
                        Size.class,
                        ColumnType.BOOLEAN,
                        size -> size == Size.LARGE,
                        (Boolean large) -> large ? Size.LARGE : Size.SMALL)
                .build();
        ColTable<Item> others = ColTable.builder(Item.class)
                .converter(Code.class, ColumnType.STRING, Code::text, Code::new)
                .build();
        ColTable<Pair> pairs = items.query()
                .select(
                        Pair.class,
                        lookup(col("id"), others, col("code")).as("otherCode"),
                        lookup(col("id"), others, col("size")).as("otherSize"))
                .materialize();

        items.insert(new Item(1, new Code("one"), Size.LARGE));
        others.insert(new Item(1, new Code("two"), Size.SMALL));

        assertThat(pairs.query().list())
                .containsExactly(new Pair(1, new Code("one"), Size.LARGE, new Code("two"), Size.SMALL));
    }

    @Test
    void aColumnIsSearchedWithItsSourcesAnalyzerOrItsOwn() {
        record Stemmed(
                int id,

                @SearchIndex(analyzer = EnglishAnalyzer.class)
                String text) {}
        ColTable<Note> english = ColTable.builder(Note.class)
                .analyzer("text", EnglishAnalyzer.class)
                .build();
        english.insert(new Note(1, "shoe"));
        notes.insert(new Note(1, "shoe"));

        assertThat(shoesIn(english.query().materialize())).isOne();
        assertThat(shoesIn(english.query().select("id", "text").materialize())).isOne();
        assertThat(shoesIn(notes.query().select(Stemmed.class).materialize())).isOne();
        assertThat(shoesIn(notes.query().materialize())).isZero();
    }

    private static <T> long shoesIn(ColTable<T> table) {
        return table.where(Columns.<T>search("shoes ", col("text")).matches()).count();
    }

    @Test
    void anErrorFromTheConstructorFailsNoWrite() {
        record Checked(int id, String text) {
            Checked {
                if (text.isEmpty()) {
                    throw new AssertionError("empty");
                }
            }
        }
        ColTable<Checked> view = notes.query().select(Checked.class).materialize();

        notes.insert(new Note(1, ""));
        assertRefused(ErrorCode.SCHEMA_MISMATCH, view::size).hasCauseInstanceOf(AssertionError.class);

        notes.upsert(new Note(1, "a"));
        assertThat(view.query().list()).containsExactly(new Checked(1, "a"));
    }

    @Test
    void aConstructorMayTidyAValueButNotChangeItOnEachRead() {
        record Loud(int id, String text) {
            Loud {
                text = text.toUpperCase(Locale.ROOT);
            }
        }
        record Marked(int id, String text) {
            Marked {
                text = "#" + text;
            }
        }
        ColTable<Loud> loud = notes.query().select(Loud.class).materialize();
        ColTable<Marked> marked = notes.query().select(Marked.class).materialize();

        notes.insert(new Note(1, "a"));

        assertThat(notes.query().select(Marked.class).list()).containsExactly(new Marked(1, "a"));
        assertThat(loud.where(col("text").eq("A")).list()).containsExactly(new Loud(1, "A"));
        assertRefused(ErrorCode.SCHEMA_MISMATCH, marked::size).hasMessageContaining("compute the value in the query");
    }

    @Test
    void anIndexThatMendsAViewNeedsNoCommit() {
        ColTable<Note> view = notes.query().materialize();
        ColTable<Note> second = view.query().materialize();
        view.createUniqueIndex("text");
        notes.insertMany(List.of(new Note(1, "a"), new Note(2, "a")));
        assertRefused(ErrorCode.DUPLICATE_KEY, second::size);

        view.dropUniqueIndex("text");

        assertThat(second.size()).isEqualTo(2);
    }

    @Test
    void aViewWorksAgainOnceItsSourceHasItsUniqueIndexBack() {
        record Plain(int id) {}
        ColTable<Plain> plain = ColTable.builder(Plain.class).uniqueIndex("id").build();
        ColTable<Plain> view = plain.query().materialize();
        plain.dropUniqueIndex("id");
        plain.insert(new Plain(1));
        assertRefused(ErrorCode.UNIQUE_INDEX_REQUIRED, view::size);

        plain.createUniqueIndex("id");

        assertThat(view.query().list()).containsExactly(new Plain(1));
    }

    @Test
    void pagesGoOnBehindTheGroupOfNull() {
        ColTable<Row> counts = notes.query().groupBy("text").materialize();
        notes.insert(new Note(0, "gone"));
        notes.insert(new Note(1, "a"));
        notes.insert(new Note(2, null));
        notes.insert(new Note(3, "b"));
        notes.deleteByKey(0);

        for (Query<Row> query :
                List.of(counts.query().orderBy("count"), counts.query().orderBy("text"))) {
            List<Row> paged = new ArrayList<>(query.limit(1).list());
            for (int page = 0; page < 3; page++) {
                paged.addAll(query.after(paged.get(paged.size() - 1)).limit(1).list());
            }
            assertThat(paged).hasSize(3).isEqualTo(query.list());
        }
    }
}
