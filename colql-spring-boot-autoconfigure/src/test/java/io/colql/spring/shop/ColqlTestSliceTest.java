package io.colql.spring.shop;

import static org.assertj.core.api.Assertions.assertThat;

import io.colql.ColTable;
import io.colql.spring.ColTables;
import io.colql.spring.ColqlTest;
import javax.sql.DataSource;
import org.junit.jupiter.api.Test;
import org.springframework.beans.factory.annotation.Autowired;
import org.springframework.context.ApplicationContext;

@ColqlTest(properties = "colql.tables.orders.source.query=select * from orders")
class ColqlTestSliceTest {
    @Test
    void holdsTheTablesAndNothingElse(@Autowired ApplicationContext context, @Autowired ColTables tables) {
        assertThat(tables.all()).extracting(ColTable::name).containsExactly("customers", "orders");
        assertThat(context.getBeanNamesForType(Checkout.class)).isEmpty();
        assertThat(context.getBeanNamesForType(DataSource.class)).isEmpty();
    }
}
