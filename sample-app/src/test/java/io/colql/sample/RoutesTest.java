package io.colql.sample;

import org.junit.jupiter.api.BeforeEach;
import org.springframework.boot.test.context.SpringBootTest;
import org.springframework.boot.test.context.SpringBootTest.WebEnvironment;
import org.springframework.boot.test.web.server.LocalServerPort;

/** One running service for the tests of the routes. A test that writes leaves the rows as it found them. */
@SpringBootTest(
        webEnvironment = WebEnvironment.RANDOM_PORT,
        properties = {
            "sample.orders=" + RoutesTest.ORDERS,
            "sample.products=" + RoutesTest.PRODUCTS,
            "colql.tables.talks.source.location=classpath:talks.csv",
            "colql.tables.stalls.source.location=classpath:stalls.csv",
            "colql.tables.stalls.source.column-types.tags=set(string)",
            "colql.tables.stalls.source.column-types.floors=list(int8)?",
            "colql.tables.stalls.source.column-types.opens=time",
            "colql.tables.stalls.source.column-types.wait=duration",
            "colql.tables.stalls.source.column-types.checked=offset_datetime?"
        })
abstract class RoutesTest {
    static final int ORDERS = 5000;
    static final int PRODUCTS = 300;

    Api api;

    @BeforeEach
    void connect(@LocalServerPort int port) {
        api = new Api(port);
    }
}
