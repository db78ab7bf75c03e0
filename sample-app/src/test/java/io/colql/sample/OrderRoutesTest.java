package io.colql.sample;

import static java.util.Comparator.comparing;
import static java.util.stream.Collectors.groupingBy;
import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import io.colql.sample.orders.GeneratedOrders;
import io.colql.sample.orders.Order;
import io.colql.sample.orders.Status;
import java.io.IOException;
import java.math.BigDecimal;
import java.time.LocalDate;
import java.util.List;
import java.util.Map;
import java.util.stream.StreamSupport;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class OrderRoutesTest extends RoutesTest {
    private static final List<Order> ALL = StreamSupport.stream(
                    new GeneratedOrders(ORDERS, PRODUCTS, LocalDate.EPOCH).spliterator(), false)
            .toList();
    private static final String NEW_ORDER = "{'id':9001,'customerId':7,'amount':19.99,'quantity':2,'country':'NZ'}";

    @Test
    void amountsAreWholeCents() {
        assertThat(ALL)
                .allSatisfy(order ->
                        assertThat(BigDecimal.valueOf(order.amount()).scale()).isLessThan(3));
    }

    @Test
    void searchFiltersSortsAndPages() {
        List<Long> expected = ALL.stream()
                .filter(order -> order.amount() >= 20 && order.amount() <= 300.5)
                .filter(order ->
                        order.status() == Status.SHIPPED && order.country().equals("US"))
                .sorted(comparing(Order::quantity)
                        .thenComparing(comparing(Order::amount).reversed()))
                .map(Order::id)
                .toList();

        JsonNode result = api.get("/orders?minAmount=20&maxAmount=300.5&status=SHIPPED&country=us&paid=true"
                + "&sort=quantity,-amount&offset=5&limit=30");

        assertThat(result.get("total").asInt()).isEqualTo(expected.size());
        assertThat(Api.ids(result)).isEqualTo(expected.subList(5, 35));
    }

    @Test
    void emptyParametersNarrowNothing() {
        JsonNode result = api.get("/orders?customerId=&minAmount=&status=&country=&paid=&sort=&offset=&limit=");

        assertThat(result.get("total").asInt()).isEqualTo(ORDERS);
        assertThat(result.get("rows")).hasSize(20);
    }

    @Test
    void aCustomersOrdersComeFromTheIndex() {
        JsonNode result = api.get("/orders?customerId=42&limit=1000");

        assertThat(Api.ids(result))
                .isNotEmpty()
                .isEqualTo(ALL.stream()
                        .filter(order -> order.customerId() == 42)
                        .map(Order::id)
                        .toList());
        assertThat(result.at("/plan/selectedIndex").asText()).isEqualTo("equality:customerId");
    }

    @Test
    void revenueIsSummedByCountryLargestFirst() {
        Map<String, List<Order>> paid = ALL.stream().filter(Order::paid).collect(groupingBy(Order::country));

        JsonNode lines = api.get("/orders/revenue?paid=true");

        assertThat(lines).hasSize(paid.size()).allSatisfy(line -> {
            List<Order> orders = paid.get(line.get("country").asText());
            long cents = orders.stream()
                    .mapToLong(order -> Math.round(order.amount() * 100))
                    .sum();
            assertThat(line.get("orders").asInt()).isEqualTo(orders.size());
            assertThat(line.get("revenue").asDouble()).isEqualTo(cents / 100.0);
        });
        assertThat(lines.valueStream().map(line -> -line.get("revenue").asDouble()))
                .isSorted();
    }

    @Test
    void anOrderIsCreatedChangedAndDeleted() {
        Api.Answer created = api.send("POST", "/orders", NEW_ORDER);
        assertThat(created.headers().firstValue("Location")).contains(api.url("/orders/9001"));
        assertThat(api.get("/orders/9001")).isEqualTo(created.expect(201));
        assertThat(created.body().get("status").asText()).isEqualTo("NEW");

        JsonNode changed = api.send("PATCH", "/orders/9001", "{'status':'PAID','paid':true}")
                .expect(200);
        assertThat(changed.get("status").asText()).isEqualTo("PAID");
        assertThat(changed.get("paid").asBoolean()).isTrue();
        assertThat(changed.get("amount").asDouble()).isEqualTo(19.99);
        assertThat(api.get("/orders/9001")).isEqualTo(changed);

        api.send("DELETE", "/orders/9001").expect(204);
        api.send("GET", "/orders/9001").expect(404);
        api.send("PATCH", "/orders/9001", "{}").expect(404);
        api.send("DELETE", "/orders/9001").expect(404);
    }

    @Test
    void aTakenIdIsAConflictAndChangesNothing() {
        JsonNode before = api.get("/orders/1");

        api.send("POST", "/orders", NEW_ORDER.replace("9001", "1")).expectProblemWith(409, "id", "DUPLICATE_KEY");

        assertThat(api.get("/orders/1")).isEqualTo(before);
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', textBlock = """
            /orders?limit=1001           | limit      | 1000
            /orders?limit=-1             | limit      | 0
            /orders?limit=many           | limit      | must be a whole number
            /orders?offset=-1            | offset     | 0
            /orders?sort=-amuont         | sort       | amount
            /orders?sort=-               | sort       | column
            /orders?minAmount=NaN        | minAmount  | must be a number
            /orders?status=LOST          | status     | SHIPPED
            /orders/revenue?customerId=x | customerId | must be a whole number
            /orders?customerId=%2312     | customerId | must be a whole number
            /orders?offset=0x10          | offset     | must be a whole number
            /orders?maxAmount=1+2        | maxAmount  | must be a number
            /orders?country=Germany      | country    | two letters
            /orders/0x1                  | id         | must be a whole number
            /orders/first                | id         | must be a whole number
            """)
    void aBadParameterIsNamed(String path, String parameter, String explanation) {
        api.send("GET", path).expectProblemWith(400, parameter, explanation);
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', quoteCharacter = '"', textBlock = """
            'id':9001,     | ""                                 | id         | null
            'quantity':2   | 'quantity':200                     | quantity   | 127
            'quantity':2   | 'quantity':1.5                     | quantity   | must be a whole number
            'customerId':7 | 'customerId':99999999999           | customerId | must be a whole number
            19.99          | 19.999                             | amount     | digits
            'NZ'           | 'Norway'                           | country    | two capital letters
            }              | ,'status':'LOST'}                  | status     | SHIPPED
            }              | ,'placedAt':'9000-01-01T00:00:00Z'} | placedAt  | OUT_OF_RANGE
            }              | ,'colour':'red'}                   | colour     | not a field
            }              | ""                                 | body       | JSON object
            """)
    void aBadFieldIsNamedAndNothingIsStored(String good, String bad, String field, String explanation) {
        api.send("POST", "/orders", NEW_ORDER.replace(good, bad)).expectProblemWith(400, field, explanation);

        assertThat(api.get("/orders").get("total").asInt()).isEqualTo(ORDERS);
    }

    @Test
    void onlyTheFourEndpointsAreExposed() {
        assertThat(api.get("/actuator/health").get("status").asText()).isEqualTo("UP");
        assertThat(api.get("/actuator")
                        .get("_links")
                        .propertyStream()
                        .map(link -> link.getKey().replaceAll("-.*", "")))
                .containsOnly("self", "health", "metrics", "colql", "colqlui");
    }

    @Test
    void aWatchSendsTheSearchAgainWhenItsRowsChange() throws IOException {
        try (EventStream watch = new EventStream(api.url("/orders/watch?country=ZZ"))) {
            assertThat(Api.ids(watch.next())).isEmpty();

            api.send("POST", "/orders", "{'id': 77777, 'customerId': 1, 'amount': 5, 'quantity': 1, 'country': 'ZZ'}")
                    .expect(201);
            assertThat(Api.ids(watch.next())).containsExactly(77777L);

            api.send("DELETE", "/orders/77777").expect(204);
            assertThat(Api.ids(watch.next())).isEmpty();
        }
    }
}
