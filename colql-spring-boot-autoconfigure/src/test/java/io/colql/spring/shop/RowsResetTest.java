package io.colql.spring.shop;

import static org.assertj.core.api.Assertions.assertThat;

import io.colql.ColTable;
import io.colql.spring.ColqlTest;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Nested;
import org.junit.jupiter.api.RepeatedTest;
import org.springframework.beans.factory.annotation.Autowired;

@ColqlTest(properties = "colql.indexing.mode=background")
class RowsResetTest {
    @Autowired
    ColTable<Customer> customers;

    @RepeatedTest(2)
    void eachTestStartsWithEmptyTables() {
        assertThat(customers.size()).isZero();
        customers.insert(new Customer(1, "Ada"));
    }

    @AfterAll
    static void aClassLeavesNoRowsToTheNext(@Autowired ColTable<Customer> customers) {
        assertThat(customers.size()).isZero();
    }

    @Nested
    class WithRowsOfItsOwn {
        @BeforeAll
        static void forAll(@Autowired ColTable<Customer> customers) {
            customers.insert(new Customer(1, "Ada"));
        }

        @BeforeEach
        void forEach() {
            customers.insert(new Customer(2, "Bo"));
        }

        @RepeatedTest(2)
        void eachTestHasThemAnew() {
            assertThat(customers.query().list()).containsExactly(new Customer(1, "Ada"), new Customer(2, "Bo"));
            customers.query().delete();
        }
    }
}
