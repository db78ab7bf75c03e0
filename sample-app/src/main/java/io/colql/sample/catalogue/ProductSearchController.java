package io.colql.sample.catalogue;

import static io.colql.Columns.col;
import static io.colql.Columns.search;
import static java.util.Objects.requireNonNullElse;

import io.colql.ColqlException;
import io.colql.ReadQuery;
import io.colql.Search;
import io.colql.Sort;
import io.colql.Tables;
import io.colql.sample.catalogue.Stock.Store;
import io.colql.sample.search.BadParameterException;
import io.colql.sample.search.Paging;
import io.colql.sample.search.SearchResult;
import io.colql.sample.search.Searches;
import io.colql.sample.search.Watches;
import jakarta.validation.Valid;
import java.util.List;
import java.util.Locale;
import java.util.Set;
import org.jspecify.annotations.Nullable;
import org.springframework.http.ResponseEntity;
import org.springframework.web.bind.annotation.GetMapping;
import org.springframework.web.bind.annotation.RestController;
import org.springframework.web.servlet.mvc.method.annotation.SseEmitter;

/** Searches the catalogue by words, tags and store. No search reaches the database. */
@RestController
class ProductSearchController {
    private static final int MAX_FACETS = 50;
    private static final Locale ALPHABET = Locale.forLanguageTag(Product.ALPHABET);

    private final Catalogue catalogue;
    private final Searches searches;
    private final Watches watches;

    ProductSearchController(Catalogue catalogue, Searches searches, Watches watches) {
        this.catalogue = catalogue;
        this.searches = searches;
        this.watches = watches;
    }

    @GetMapping("/products")
    Found find(Filter filter, @Valid Paging paging) {
        // One snapshot makes the facets agree with the page.
        ReadQuery<Product> all = Tables.snapshot(catalogue.products(), catalogue.inventory())
                .of(catalogue.products())
                .query();
        boolean typos = !hasExactMatch(all, filter);
        Search<Product> words = typos ? filter.words().withTypos() : filter.words();

        ReadQuery<Product> matches = filter.q() == null || filter.q().isBlank() ? all : all.where(words.matches());
        if (!filter.tags().isEmpty()) {
            matches = matches.where(col(Product::tags).hasAll(filter.tags()));
        }
        if (filter.store() != null) {
            var inStore =
                    col(Stock::store).eq(filter.store()).and(col(Stock::units).gt(0));
            matches = matches.where(catalogue.stock().where(inStore).exists());
        }
        // The key breaks the last ties, so that pages are the same after a reload and on every instance.
        ReadQuery<Product> ordered = paging.order(matches, (name, down) -> sort(name, down, words))
                .orderBy(
                        words.rank().asc(),
                        sort("name", false, words),
                        col(Product::id).asc());
        SearchResult<Listing> page = searches.run(catalogue.withStock(paging.window(ordered)));

        List<Facet> facets = matches.countBy(col(Product::tags).elements()).entrySet().stream()
                .limit(MAX_FACETS)
                .map(tag -> new Facet(tag.getKey(), tag.getValue()))
                .toList();
        return new Found(page.total(), page.rows(), facets, filter.tags(), typos, page.plan());
    }

    @GetMapping("/products/watch")
    ResponseEntity<SseEmitter> watch(Filter filter, @Valid Paging paging) {
        find(filter, paging); // Refuses a bad search while the answer can still be a 400.
        return watches.open(
                () -> find(filter, paging),
                catalogue.products().where(filter.words().withTypos().matches()),
                catalogue.inventory().query());
    }

    private static boolean hasExactMatch(ReadQuery<Product> products, Filter filter) {
        try {
            return products.where(filter.words().matches()).exists();
        } catch (ColqlException tooLong) {
            throw new BadParameterException("q", tooLong);
        }
    }

    private Sort<? super Product> sort(String name, boolean down, Search<Product> words) {
        var units = catalogue.stock().sum(col(Stock::units));
        return switch (name) {
            case "rank" -> down ? words.rank().desc() : words.rank().asc();
            case "stock" -> down ? units.desc() : units.asc();
            case "name" -> (down ? col(name).desc() : col(name).asc()).collate(ALPHABET);
            default -> down ? col(name).desc() : col(name).asc();
        };
    }

    /** The request parameters that narrow the products. One that is absent or empty narrows nothing. */
    record Filter(
            @Nullable String q,
            @Nullable List<String> tag,
            @Nullable Store store) {
        Search<Product> words() {
            return search(requireNonNullElse(q, ""), col(Product::name), col(Product::tags));
        }

        Set<String> tags() {
            return Product.tidy(requireNonNullElse(tag, List.of()));
        }
    }

    /**
     * A {@link SearchResult} of the catalogue.
     *
     * @param facets the most frequent tags among all matches
     * @param chosenTags the tags that were asked for, as the table spells them
     * @param typos whether no product has the words as typed, so that typos were allowed
     */
    record Found(
            long total,
            List<Listing> rows,
            List<Facet> facets,
            Set<String> chosenTags,
            boolean typos,
            SearchResult.Plan plan) {}

    record Facet(String tag, long count) {}
}
