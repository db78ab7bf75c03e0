package io.colql;

import static io.colql.Columns.col;
import static io.colql.Columns.search;
import static org.assertj.core.api.Assertions.assertThat;

import java.util.List;
import java.util.Locale;
import java.util.Map;
import org.junit.jupiter.api.Test;

/** The examples of docs/search.md. */
class SearchDocExamplesTest {
    record Film(
            @PrimaryKey int id,
            @SearchIndex @SortedIndex(collate = "fr") String title,
            @SearchIndex String description,
            String genre,
            int year) {}

    private final ColTable<Film> films = ColTable.builder(Film.class).build();

    SearchDocExamplesTest() {
        films.replaceAll(List.of(
                new Film(1, "Zoo Academy", "A dinosaur goes to school", "Comedy", 2006),
                new Film(2, "Academy Dinosaur", "A drama", "Drama", 2006),
                new Film(3, "Été", "The last dinosaur", "Drama", 2010)));
    }

    @Test
    void searchingAndOrdering() {
        var hit = search("acad dino", col(Film::title), col(Film::description));
        List<Film> best =
                films.where(hit.matches()).orderBy(hit.rank().asc()).limit(20).list();
        List<Film> first = films.query()
                .orderBy(col(Film::title).asc().collate(Locale.FRENCH))
                .limit(20)
                .list();

        assertThat(best).extracting(Film::id).containsExactly(2, 1);
        assertThat(first).extracting(Film::id).containsExactly(2, 3, 1);
    }

    record Found(ResultPage<Film> page, Map<String, Long> genres, Map<Integer, Long> years) {}

    Found find(ColTable<Film> films, String typed, List<String> genres, List<Integer> years) {
        var hit = search(typed, col(Film::title), col(Film::description)).withTypos();
        Condition<Film> genre =
                genres.isEmpty() ? Condition.always() : col(Film::genre).in(genres);
        Condition<Film> year =
                years.isEmpty() ? Condition.always() : col(Film::year).in(years);
        ReadQuery<Film> matches = films.snapshot().where(hit.matches());
        return new Found(
                matches.where(genre)
                        .where(year)
                        .orderBy(hit.rank().asc())
                        .limit(20)
                        .page(),
                matches.where(year).countBy(col(Film::genre)),
                matches.where(genre).countBy(col(Film::year)));
    }

    @Test
    void eachFacetIgnoresItsOwnFilter() {
        Found found = find(films, "dinosuar", List.of("Drama"), List.of(2006));

        assertThat(found.page().rows()).extracting(Film::id).containsExactly(2);
        assertThat(found.genres()).isEqualTo(Map.of("Comedy", 1L, "Drama", 1L));
        assertThat(found.years()).isEqualTo(Map.of(2006, 1L, 2010, 1L));
    }
}
