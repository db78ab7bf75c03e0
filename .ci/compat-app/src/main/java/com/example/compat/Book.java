package com.example.compat;

import io.colql.ColqlTable;
import io.colql.ColqlType;
import io.colql.EqualityIndex;
import io.colql.PrimaryKey;
import java.math.BigDecimal;
import java.time.Instant;
import java.util.Set;
import lombok.Builder;
import lombok.With;

@With
@Builder
@ColqlTable("books")
public record Book(
        @PrimaryKey long id,
        String title,
        @ColqlType("decimal(2)") BigDecimal price,
        @EqualityIndex Set<String> tags,
        Instant published) {}
