package io.colql.sample;

import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import io.colql.spring.ColTables;
import java.net.URI;
import java.util.UUID;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.springframework.beans.factory.annotation.Autowired;
import org.springframework.jdbc.core.JdbcTemplate;

/** The catalogue in the embedded database, and the checks of input that come before any store. */
class PolledCatalogueTest extends CatalogueContract {
    @Autowired
    private JdbcTemplate database;

    @Override
    String kind() {
        return "polling";
    }

    @Override
    void insertElsewhere(UUID id, String name) {
        database.update("insert into products (id, name, price) values (?, ?, 1)", id, name);
    }

    @Override
    void deleteElsewhere(UUID id) {
        database.update("update products set deleted = true where id = ?", id);
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', quoteCharacter = '"', textBlock = """
            {'name': ' ', 'price': 1}                         | name        | blank
            {'name': '\\u2003\\u00a0', 'price': 1}            | name        | blank
            {'name': 'a', 'price': 1} {'name': 'b'}           | body        | JSON object
            {'name': 'a', 'price': 1, 'tags': 'gift'}         | tags        | array
            {'name': 'a\\u0000', 'price': 1}                  | name        | one line of text
            {'name': 'a\\ud800', 'price': 1}                  | name        | one line of text
            {'name': 'a'}                                     | price       | null
            {'name': 'a', 'price': 0.001}                     | price       | 2 after it
            {'name': 'a', 'price': 1e7}                       | price       | 7 digits
            {'name': 'a', 'price': 1e2147483647}              | price       | 7 digits
            {'name': 'a', 'price': 'free'}                    | price       | must be a number
            {'name': 'a', 'price': 1, 'stock': {'OSLO': 1.5}} | stock[OSLO] | whole number
            {'name': 'a', 'price': 1, 'stock': {'OSLO': -1}}  | stock[OSLO] | 0
            {'name': 'a', 'price': 1, 'stock': {'ROME': 1}}   | stock       | LISBON
            {'name': 'a', 'price': 1, 'stock': 1}             | stock       | object
            {'name': 'a', 'price': 1, 'was': {}}              | was.name    | null
            {'name': 'a', 'price': 1, 'tags': [null]}         | tags[]      | null
            {'name': 'a', 'price': 1, 'tags': ['½ price']}    | tags[]      | letters, digits
            {'name': 'a', 'price': 1, 'tags': ['a,b']}        | tags[]      | letters, digits
            """)
    void refusesAProductThatTheTableCouldNotHold(String body, String field, String explanation) {
        api.send("POST", "/products", body).expectProblemWith(400, field, explanation);
    }

    @Test
    void refusesABadSearchBeforeItsStreamBegins() {
        api.send("GET", "/products/watch?sort=tags").expectProblemWith(400, "sort", "order");
        api.send("GET", "/products/watch?limit=1001").expectProblemWith(400, "limit", "1000");
        api.send("GET", "/products/watch?q=" + "a+".repeat(65)).expectProblemWith(400, "q", "64 words");
        api.send("GET", "/products/watch?store=ROME").expectProblemWith(400, "store", "OSLO");
        api.send("GET", "/products/7").expectProblemWith(400, "id", "UUID");
    }

    @Test
    void allowsTyposOnlyIfNothingHasTheWordsAsTyped() {
        JsonNode exact = api.get("/products?limit=1000&q=brook");
        JsonNode close = api.get("/products?limit=1000&q=ketle+steel");

        assertThat(exact.get("typos").asBoolean()).isFalse();
        assertThat(exact.findValuesAsText("name")).isNotEmpty().allMatch(name -> name.contains("Brook"));
        assertThat(close.get("typos").asBoolean()).isTrue();
        assertThat(close.get("rows"))
                .isNotEmpty()
                .isEqualTo(api.get("/products?limit=1000&q=kettle&tag=Steel").get("rows"));
    }

    @Test
    void theStartOfANameHasAnIndexOfItsOwn() {
        JsonNode result = api.get(Api.rowsPath("products", "name:startsWithIgnoreCase:KETTLE"));

        assertThat(result.findValuesAsText("name")).isNotEmpty().allMatch(name -> name.startsWith("Kettle"));
        assertThat(result.at("/plan/selectedIndex").asText()).isEqualTo("sorted:lower(name)");
    }

    @Test
    void sortsByTheStockOfAllStores() {
        assertThat(api.get("/products?limit=1000&sort=-stock").findValues("stock"))
                .map(stock -> -stock.valueStream().mapToInt(JsonNode::asInt).sum())
                .hasSize(PRODUCTS)
                .isSorted();
    }

    @Test
    void saysWhenTheDatabaseFailsAWrite() {
        database.execute("alter table products add constraint plain check (name <> 'Throne')");
        try {
            Api.Answer answer = api.send("POST", "/products", "{'name': 'Throne', 'price': 5000}");

            assertThat(answer.expect(503).get("detail").asText()).contains("did not confirm");
        } finally {
            database.execute("alter table products drop constraint plain");
        }
    }

    @Test
    void acceptsAWriteThatAStoppedFeedCannotShowYet(@Autowired ColTables tables) {
        database.update("insert into products (name, price, tags) values ('Unfit', 1, array[null])");
        String location;
        try {
            Api.Answer answer = api.send("POST", "/products", "{'name': 'Patient', 'price': 1}");
            answer.expect(202);
            location = URI.create(answer.headers().firstValue("Location").orElseThrow())
                    .getPath();
            api.send("GET", location).expect(404);
        } finally {
            database.update("delete from products where name = 'Unfit'");
            tables.refresh("products").join();
        }

        assertThat(api.get(location).get("name").asText()).isEqualTo("Patient");
        api.send("DELETE", location).expect(204);
    }
}
