package io.colql.readme;

import static io.colql.Columns.col;
import static io.colql.Columns.lookup;
import static org.assertj.core.api.Assertions.assertThat;

import io.colql.ColTable;
import io.colql.ColqlTable;
import io.colql.PrimaryKey;
import io.colql.spring.ColqlTest;
import io.colql.spring.Follows;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.springframework.beans.factory.annotation.Autowired;
import org.springframework.boot.SpringBootConfiguration;
import org.springframework.boot.autoconfigure.EnableAutoConfiguration;
import org.springframework.context.annotation.Import;
import org.springframework.stereotype.Service;

// The sample has a table of the same name, so its application.yml is left unread.
@ColqlTest(properties = "spring.config.name=readme")
@Import(Reports.class)
class ReadmeExampleTest {
    @SpringBootConfiguration
    @EnableAutoConfiguration
    static class Application {}

    @Test
    void findsACountrysLargestOrders(@Autowired Reports reports) {
        reports.customers().insertMany(List.of(new Customer(1, "FR"), new Customer(2, "DE")));
        reports.orders().insertMany(List.of(new Order(1, 1, 950), new Order(2, 2, 5000), new Order(3, 1, 3000)));

        assertThat(reports.largestOrders("FR")).extracting(Order::id).containsExactly(3L, 1L);
    }
}

@ColqlTable("customers")
@Follows("shop.customers")
record Customer(@PrimaryKey long id, String country) {}

@ColqlTable("orders")
@Follows("shop.orders")
record Order(@PrimaryKey long id, long customerId, long cents) {}

@Service
record Reports(ColTable<Order> orders, ColTable<Customer> customers) {
    List<Order> largestOrders(String country) {
        var from = lookup(col(Order::customerId), customers, col(Customer::country));
        return orders.where(from.eq(country))
                .orderBy(col(Order::cents).desc())
                .limit(20)
                .list();
    }
}
