package com.example.compat;

import static io.colql.Columns.col;
import static org.assertj.core.api.Assertions.assertThat;

import com.example.compat.CompatApplication.Order;
import io.colql.ColTable;
import io.colql.spring.ColqlTest;
import io.colql.testing.ManualExecutor;
import java.util.stream.LongStream;
import org.junit.jupiter.api.Test;
import org.springframework.beans.factory.annotation.Autowired;
import org.springframework.context.ApplicationContext;

@ColqlTest(properties = "colql.indexing.mode=background")
class SliceTest {
    @Test
    void hasTablesAndAManualExecutor(
            @Autowired ColTable<Order> orders,
            @Autowired ManualExecutor executor,
            @Autowired ApplicationContext context) {
        orders.insertMany(LongStream.range(0, 10_000)
                .mapToObj(id -> new Order(id, id * 7919 % 10_000))
                .toList());
        assertThat(orders.where(col(Order::amount).lt(5)).list()).hasSize(5);
        assertThat(executor.runAll()).isPositive();
        assertThat(context.getBeanNamesForType(Worker.class)).isEmpty();
    }
}
