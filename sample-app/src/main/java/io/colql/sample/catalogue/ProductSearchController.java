package io.colql.sample.catalogue;

import static io.colql.Columns.col;
import static java.util.Objects.requireNonNullElse;

import io.colql.ColTable;
import io.colql.Condition;
import io.colql.ReadQuery;
import io.colql.sample.search.Paging;
import io.colql.sample.search.SearchResult;
import io.colql.sample.search.Searches;
import io.colql.sample.search.Watches;
import jakarta.validation.Valid;
import java.util.List;
import org.springframework.http.ResponseEntity;
import org.springframework.util.MultiValueMap;
import org.springframework.web.bind.annotation.GetMapping;
import org.springframework.web.bind.annotation.RequestParam;
import org.springframework.web.bind.annotation.RestController;
import org.springframework.web.servlet.mvc.method.annotation.SseEmitter;

/** Searches the catalogue by the start of a name and by tags. No search reaches the database. */
@RestController
class ProductSearchController {
    private static final int MAX_FACETS = 50;

    private final ColTable<Product> products;
    private final Searches searches;
    private final Watches watches;

    ProductSearchController(ColTable<Product> products, Searches searches, Watches watches) {
        this.products = products;
        this.searches = searches;
        this.watches = watches;
    }

    @GetMapping("/products")
    Found search(@RequestParam MultiValueMap<String, String> parameters, @Valid Paging paging) {
        return find(filter(parameters), paging);
    }

    @GetMapping("/products/watch")
    ResponseEntity<SseEmitter> watch(@RequestParam MultiValueMap<String, String> parameters, @Valid Paging paging) {
        Condition<Product> filter = filter(parameters);
        paging.order(products.query()); // Refuses a bad sort while the answer can still be a 400.
        return watches.open(products.where(filter), () -> find(filter, paging));
    }

    /** Takes the tags from the map, because a {@code List} parameter would be split at its commas. */
    private static Condition<Product> filter(MultiValueMap<String, String> parameters) {
        String name = requireNonNullElse(parameters.getFirst("name"), "").stripLeading();
        List<String> tags = parameters.getOrDefault("tag", List.of());
        Condition<Product> named =
                name.isEmpty() ? Condition.always() : col(Product::name).startsWithIgnoreCase(name);
        return tags.isEmpty() ? named : named.and(col(Product::tags).hasAll(tags));
    }

    private Found find(Condition<Product> filter, Paging paging) {
        // One snapshot makes the facets agree with the page.
        ReadQuery<Product> matches = products.snapshot().where(filter);
        // The key breaks the last ties, so that pages are the same after a reload and on every instance.
        ReadQuery<Product> ordered = paging.order(matches)
                .orderBy(col(Product::name).asc().ignoreCase())
                .orderBy(col(Product::id).asc());
        SearchResult<Product> page = searches.run(paging.window(ordered));
        List<Facet> facets = matches.countBy(col(Product::tags).elements()).entrySet().stream()
                .limit(MAX_FACETS)
                .map(tag -> new Facet(tag.getKey(), tag.getValue()))
                .toList();
        return new Found(page.total(), page.rows(), facets, page.plan());
    }

    /** A {@link SearchResult}, with the most frequent tags among all matches. */
    record Found(long total, List<Product> rows, List<Facet> facets, SearchResult.Plan plan) {}

    record Facet(String tag, long count) {}
}
