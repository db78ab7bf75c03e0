package io.colql.spring.shop;

import static io.colql.Columns.col;
import static org.assertj.core.api.Assertions.assertThat;

import io.colql.ColTable;
import io.colql.ScanType;
import io.colql.spring.ColqlTest;
import io.colql.testing.ManualExecutor;
import org.junit.jupiter.api.Test;
import org.springframework.beans.factory.annotation.Autowired;

/** The example of a test slice in docs/configuration.md. */
@ColqlTest(properties = "colql.indexing.mode=background")
class OrderSearchTest {
    @Autowired
    ColTable<Order> orders;

    @Autowired
    ManualExecutor executor;

    @Test
    void rebuildsWhenTheTestSaysSo() {
        orders.insertMany(Order.generate(10_000));
        var cheap = orders.where(col(Order::amount).lt(10));

        assertThat(cheap.list()).hasSize(10);
        assertThat(cheap.explain().scanType()).isNotEqualTo(ScanType.INDEX);
        executor.runAll();
        assertThat(cheap.explain().scanType()).isEqualTo(ScanType.INDEX);
    }
}
