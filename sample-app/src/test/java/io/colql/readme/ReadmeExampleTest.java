package io.colql.readme;

import static io.colql.Columns.col;
import static org.assertj.core.api.Assertions.assertThat;

import io.colql.ColTable;
import io.colql.ColqlTable;
import io.colql.EqualityIndex;
import io.colql.PrimaryKey;
import io.colql.SortedIndex;
import io.colql.spring.ColqlTest;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.springframework.beans.factory.annotation.Autowired;
import org.springframework.boot.SpringBootConfiguration;
import org.springframework.boot.autoconfigure.EnableAutoConfiguration;
import org.springframework.context.annotation.Import;
import org.springframework.stereotype.Service;

// The sample has a table of the same name, so its application.yml is left unread.
@ColqlTest(properties = {"spring.config.name=readme", "colql.tables.products.source.postgres-table=shop.products"})
@Import(Catalog.class)
class ReadmeExampleTest {
    @SpringBootConfiguration
    @EnableAutoConfiguration
    static class Application {}

    @Test
    void findsABrandsCheapestProducts(@Autowired Catalog catalog) {
        catalog.products.insertMany(List.of(
                new Product(1, "acme", 9.5),
                new Product(2, "other", 1),
                new Product(3, "acme", 4),
                new Product(4, "acme", 30)));

        assertThat(catalog.cheapest("acme", 10)).extracting(Product::id).containsExactly(3L, 1L);
    }
}

@ColqlTable("products")
record Product(
        @PrimaryKey long id,
        @EqualityIndex String brand,
        @SortedIndex double price) {}

@Service
class Catalog {
    @Autowired
    ColTable<Product> products;

    List<Product> cheapest(String brand, double budget) {
        return products.where(col(Product::brand).eq(brand))
                .where(col(Product::price).lte(budget))
                .orderBy(col(Product::price).asc())
                .limit(20)
                .list();
    }
}
