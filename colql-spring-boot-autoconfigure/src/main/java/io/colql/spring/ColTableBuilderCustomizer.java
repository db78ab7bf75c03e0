package io.colql.spring;

import io.colql.ColTable;

/** A bean that adjusts each table after its properties are applied. Several run in their {@code @Order}. */
@FunctionalInterface
public interface ColTableBuilderCustomizer {
    /** Adjusts the builder of the table with this name. It may not rename the table. */
    void customize(String table, ColTable.Builder<?> builder);
}
