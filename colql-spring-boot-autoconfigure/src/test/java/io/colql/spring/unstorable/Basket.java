package io.colql.spring.unstorable;

import io.colql.ColqlTable;
import java.util.List;

@ColqlTable
public record Basket(List<String> items) {}
