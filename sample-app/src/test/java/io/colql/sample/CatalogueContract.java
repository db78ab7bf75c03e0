package io.colql.sample;

import static java.util.stream.Collectors.counting;
import static java.util.stream.Collectors.groupingBy;
import static java.util.stream.Collectors.toMap;
import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import io.colql.ColTable;
import io.colql.sample.catalogue.Product;
import io.colql.sample.catalogue.Stock;
import java.io.IOException;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.Map;
import java.util.UUID;
import org.junit.jupiter.api.Test;
import org.springframework.beans.factory.annotation.Autowired;
import org.springframework.boot.SpringApplication;

/** What the catalogue does, whichever source it follows. */
abstract class CatalogueContract extends RoutesTest {
    /** Returns the endpoint's name for the feed. */
    abstract String kind();

    /** Adds a product without the service's knowing. */
    abstract void insertElsewhere(UUID id, String name);

    abstract void deleteElsewhere(UUID id);

    @Test
    void isStockedAndLive() {
        Map.of("products", PRODUCTS, "inventory", 3 * PRODUCTS).forEach((name, rows) -> {
            JsonNode table = api.get("/actuator/colql/" + name);

            assertThat(table.get("rowCount").asInt()).isEqualTo(rows);
            assertThat(table.at("/source/kind").asText()).isEqualTo(kind());
            assertThat(table.at("/source/feed/state").asText()).isEqualTo("LIVE");
        });
    }

    @Test
    void pagesAndFacetsAreThoseOfTheMatches(
            @Autowired ColTable<Product> products, @Autowired ColTable<Stock> inventory) {
        List<UUID> inOslo = inventory.query().stream()
                .filter(level -> level.store() == Stock.Store.OSLO && level.units() > 0)
                .map(Stock::productId)
                .toList();
        List<Product> matches = products.query().stream()
                .filter(product -> product.tags().contains("oak") && inOslo.contains(product.id()))
                .sorted(Comparator.comparing(product -> product.name().replace('É', 'E')))
                .toList();
        assertThat(matches).hasSizeGreaterThan(5);

        List<String> names = new ArrayList<>();
        for (int offset = 0; offset < matches.size(); offset += 5) {
            JsonNode page = api.get("/products?tag=oak&store=OSLO&sort=name&limit=5&offset=" + offset);
            names.addAll(page.get("rows").findValuesAsText("name"));
            assertThat(page.get("total").asInt()).isEqualTo(matches.size());
            assertThat(page.get("facets")
                            .valueStream()
                            .collect(toMap(
                                    facet -> facet.get("tag").asText(),
                                    facet -> facet.get("count").asLong())))
                    .isEqualTo(matches.stream()
                            .flatMap(product -> product.tags().stream())
                            .collect(groupingBy(tag -> tag, counting())));
        }
        assertThat(names).isEqualTo(matches.stream().map(Product::name).toList());
    }

    @Test
    void aWatchHearsOfEachEditThatTheServiceWrites() throws IOException {
        try (EventStream watch = new EventStream(api.url("/products/watch?q=zither"))) {
            assertThat(watch.next().get("total").asInt()).isZero();

            Api.Answer added = api.send(
                    "POST",
                    "/products",
                    "{'name': ' Zither Ω; -- ', 'price': 12.5, 'stock': {'OSLO': 3}, 'tags': ['A  b', 'größe']}");
            String path = "/products/" + added.expect(201).get("id").asText();
            assertThat(added.headers().firstValue("Location")).contains(api.url(path));
            assertThat(added.body().get("name").asText()).isEqualTo("Zither Ω; --");
            assertThat(added.body().get("tags")).hasToString("[\"a b\",\"größe\"]");
            assertThat(added.body().get("stock")).hasToString("{\"BERLIN\":0,\"LISBON\":0,\"OSLO\":3}");
            awaitOnly(added.body(), watch);

            JsonNode changed = api.send("PUT", path, "{'name': 'ZITHER', 'price': 9999999.99}")
                    .expect(200);
            assertThat(changed.get("price").decimalValue()).isEqualByComparingTo("9999999.99");
            assertThat(changed.get("tags")).isEmpty();
            assertThat(changed.at("/stock/OSLO").asInt(-1)).isZero();
            assertThat(api.get(path)).isEqualTo(changed);
            awaitOnly(changed, watch);

            api.send("DELETE", path).expect(204);
            watch.until(answer -> answer.get("rows").isEmpty());
            api.send("GET", path).expect(404);
            api.send("DELETE", path).expect(404);
            api.send("PUT", path, "{'name': 'Zither', 'price': 1}").expect(404);
            assertThat(api.get("/tables/inventory/rows").get("total").asInt()).isEqualTo(3 * PRODUCTS);
        }
    }

    private static void awaitOnly(JsonNode product, EventStream watch) throws IOException {
        assertThat(watch.until(answer -> product.equals(answer.at("/rows/0"))).get("rows"))
                .hasSize(1);
    }

    @Test
    void editsOfDifferentValuesMergeAndOfTheSameConflict() {
        JsonNode was = api.send("POST", "/products", "{'name': 'Quilt', 'price': 5, 'tags': ['a', 'b']}")
                .expect(201);
        String path = "/products/" + was.get("id").asText();
        String edit = "{'name': 'Quilt', 'price': %s, 'stock': {'OSLO': %s}, 'tags': %s, 'was': " + was + "}";

        api.send("PUT", path, edit.formatted(5, 7, "['a', 'c']")).expect(200);
        JsonNode merged =
                api.send("PUT", path, edit.formatted(6, 0, "['a', 'b', 'd']")).expect(200);
        assertThat(merged.get("price").asInt()).isEqualTo(6);
        assertThat(merged.at("/stock/OSLO").asInt()).isEqualTo(7);
        assertThat(merged.get("tags")).hasToString("[\"a\",\"c\",\"d\"]");

        api.send("PUT", path, edit.formatted(6, 8, "[]")).expectProblemWith(409, "stock[OSLO]", "changed to 7");
        assertThat(api.get(path)).isEqualTo(merged);
        api.send("DELETE", path).expect(204);
    }

    @Test
    void aWatchHearsOfEditsFromElsewhere() throws IOException {
        UUID id = UUID.randomUUID();
        try (EventStream watch = new EventStream(api.url("/products/watch?q=xylo"))) {
            assertThat(watch.next().get("total").asInt()).isZero();

            insertElsewhere(id, "Xylophone");
            assertThat(watch.next().findValuesAsText("id")).containsExactly(id.toString());

            deleteElsewhere(id);
            assertThat(watch.next().get("total").asInt()).isZero();
        }
    }

    /** The second finds the source prepared and stocked, and an edit through it reaches this one's watchers. */
    void assertSharedWithAnInstanceStartedBy(String profile, String server) throws IOException {
        try (var second = SpringApplication.run(
                        SampleApplication.class, profile, server, "--server.port=0", "--sample.orders=0");
                EventStream watch = new EventStream(api.url("/products/watch?q=yurt"))) {
            Api other = new Api(second.getEnvironment().getRequiredProperty("local.server.port", Integer.class));
            assertThat(other.get("/products").get("total").asInt()).isEqualTo(PRODUCTS);
            assertThat(watch.next().get("total").asInt()).isZero();

            JsonNode added = other.send("POST", "/products", "{'name': 'Yurt', 'price': 900}")
                    .expect(201);
            awaitOnly(added, watch);

            api.send("DELETE", "/products/" + added.get("id").asText()).expect(204);
        }
    }
}
