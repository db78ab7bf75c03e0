package io.colql.spring.unstorable;

import io.colql.ColqlTable;
import java.util.Map;

@ColqlTable
public record Basket(Map<String, Integer> items) {}
