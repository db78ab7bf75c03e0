package io.colql.sample.catalogue;

import io.colql.ColqlTable;
import io.colql.ColqlType;
import io.colql.EqualityIndex;
import io.colql.PrimaryKey;
import io.colql.SortedIndex;
import java.math.BigDecimal;
import java.time.Instant;
import java.util.Set;
import java.util.UUID;

/** One row. {@code application.yml} and the profiles say which source the table follows. */
@ColqlTable("products")
public record Product(
        @PrimaryKey UUID id,
        @SortedIndex(ignoreCase = true) @ColqlType("string") String name,
        @ColqlType("decimal(2)") BigDecimal price,
        int stock,
        @EqualityIndex @ColqlType("set(string)") Set<String> tags,
        @ColqlType("timestamp(6)") Instant updatedAt) {}
