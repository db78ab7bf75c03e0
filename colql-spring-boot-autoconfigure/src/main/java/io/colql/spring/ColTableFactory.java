package io.colql.spring;

import io.colql.ColTable;
import io.colql.Row;
import io.colql.Schema;
import java.util.function.Consumer;

/**
 * Makes the tables that an application declares itself. Inject it into a {@code @Bean} method.
 *
 * <p>A table gets, in this order, the executor and the properties under {@code colql.tables.<name>}, the {@link
 * io.colql.QueryListener} and {@link io.colql.IndexListener} beans, the {@link ColTableBuilderCustomizer} beans, and
 * the settings given here. It is filled from its snapshot or source before it is returned, and stays among the {@link
 * ColTables} until the context closes. A name can be used once, and settings may not change it. A mistake in
 * the settings, or a first load that fails, is a {@link io.colql.ColqlException} that says what to change.
 *
 * <p>It is thread-safe. Applications use this interface and do not implement it; later releases may add methods.
 */
public interface ColTableFactory {
    /** Makes a table of records, with the name and indexes that their annotations give. */
    <T extends Record> ColTable<T> create(Class<T> type);

    /** Makes a table of records under another name. */
    default <T extends Record> ColTable<T> create(String name, Class<T> type) {
        return create(name, type, builder -> {});
    }

    /** Makes a table of records, with further settings. */
    <T extends Record> ColTable<T> create(String name, Class<T> type, Consumer<? super ColTable.Builder<T>> settings);

    /** Makes a table of {@link Row}s. */
    default ColTable<Row> create(String name, Schema schema) {
        return create(name, schema, builder -> {});
    }

    /** Makes a table of {@link Row}s, with further settings. */
    ColTable<Row> create(String name, Schema schema, Consumer<? super ColTable.Builder<Row>> settings);
}
