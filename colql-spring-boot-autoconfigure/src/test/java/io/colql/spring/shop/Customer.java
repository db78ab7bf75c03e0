package io.colql.spring.shop;

import io.colql.ColqlTable;
import io.colql.UniqueIndex;

@ColqlTable("customers")
public record Customer(@UniqueIndex int id, String fullName) {}
