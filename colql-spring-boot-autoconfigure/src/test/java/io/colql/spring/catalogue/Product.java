package io.colql.spring.catalogue;

import io.colql.ColqlTable;
import io.colql.PrimaryKey;
import java.util.Currency;
import java.util.Set;

@ColqlTable
public record Product(@PrimaryKey String shop, @PrimaryKey int sku, String name, Money price, Set<String> tags) {
    public record Money(long cents, Currency currency) {}
}
