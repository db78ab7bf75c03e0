package io.colql.sample;

import static java.lang.String.CASE_INSENSITIVE_ORDER;
import static java.util.stream.Collectors.counting;
import static java.util.stream.Collectors.groupingBy;
import static java.util.stream.Collectors.toMap;
import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import io.colql.ColTable;
import io.colql.sample.catalogue.Product;
import java.io.IOException;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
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
        JsonNode table = api.get("/actuator/colql/products");

        assertThat(table.get("rowCount").asInt()).isEqualTo(PRODUCTS);
        assertThat(table.at("/source/kind").asText()).isEqualTo(kind());
        assertThat(table.at("/source/feed/state").asText()).isEqualTo("LIVE");
    }

    @Test
    void pagesAndFacetsAreThoseOfTheMatches(@Autowired ColTable<Product> products) {
        List<Product> matches = products.query().stream()
                .filter(product ->
                        product.name().startsWith("B") && product.tags().contains("oak"))
                .sorted(Comparator.comparing(Product::name, CASE_INSENSITIVE_ORDER))
                .toList();
        assertThat(matches).hasSizeGreaterThan(5);

        List<String> names = new ArrayList<>();
        for (int offset = 0; offset < matches.size(); offset += 5) {
            JsonNode page = api.get("/products?name=b&tag=oak&limit=5&offset=" + offset);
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
        try (EventStream watch = new EventStream(api.url("/products/watch?name=zither"))) {
            assertThat(watch.next().get("total").asInt()).isZero();

            Api.Answer added = api.send(
                    "POST",
                    "/products",
                    "{'name': ' Zither Ω; -- ', 'price': 12.5, 'stock': 3, 'tags': ['a b', 'größe']}");
            String path = "/products/" + added.expect(201).get("id").asText();
            assertThat(added.headers().firstValue("Location")).contains(api.url(path));
            assertThat(added.body().get("name").asText()).isEqualTo("Zither Ω; --");
            assertThat(added.body().get("tags")).hasToString("[\"a b\",\"größe\"]");
            assertThat(watch.next().get("rows")).containsExactly(added.body());

            JsonNode changed = api.send("PUT", path, "{'name': 'ZITHER', 'price': 9999999.99, 'stock': 0}")
                    .expect(200);
            assertThat(changed.get("price").decimalValue()).isEqualByComparingTo("9999999.99");
            assertThat(changed.get("tags")).isEmpty();
            assertThat(api.get(path)).isEqualTo(changed);
            assertThat(watch.next().get("rows")).containsExactly(changed);

            api.send("DELETE", path).expect(204);
            assertThat(watch.next().get("total").asInt()).isZero();
            api.send("GET", path).expect(404);
            api.send("DELETE", path).expect(404);
            api.send("PUT", path, "{'name': 'Zither', 'price': 1, 'stock': 1}").expect(404);
        }
    }

    @Test
    void aWatchHearsOfEditsFromElsewhere() throws IOException {
        UUID id = UUID.randomUUID();
        try (EventStream watch = new EventStream(api.url("/products/watch?name=xylo"))) {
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
                EventStream watch = new EventStream(api.url("/products/watch?name=yurt"))) {
            Api other = new Api(second.getEnvironment().getRequiredProperty("local.server.port", Integer.class));
            assertThat(other.get("/products").get("total").asInt()).isEqualTo(PRODUCTS);
            assertThat(watch.next().get("total").asInt()).isZero();

            JsonNode added = other.send("POST", "/products", "{'name': 'Yurt', 'price': 900, 'stock': 1}")
                    .expect(201);
            assertThat(watch.next().get("rows")).containsExactly(added);

            api.send("DELETE", "/products/" + added.get("id").asText()).expect(204);
        }
    }
}
