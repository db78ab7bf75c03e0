package io.colql.internal.spring.tables;

import io.colql.ColTable;
import io.colql.ColqlException;
import io.colql.ErrorCode;
import io.colql.Row;
import io.colql.Schema;
import io.colql.internal.spring.config.ColqlSettings;
import io.colql.internal.spring.config.TableSettings;
import io.colql.internal.spring.config.TableSetupException;
import io.colql.internal.spring.loading.TableLoader;
import io.colql.internal.spring.loading.Upkeep;
import io.colql.internal.spring.monitor.TableMonitor;
import io.colql.spring.ColTableBuilderCustomizer;
import io.colql.spring.ColTableFactory;
import java.util.function.Consumer;
import java.util.function.Supplier;
import org.springframework.beans.factory.ObjectProvider;

/** Builds, fills and registers every table, however it was declared. */
public final class DefaultColTableFactory implements ColTableFactory {
    public static final String BEAN_NAME = "colqlTableFactory";

    private final ConverterBeans converters;
    private final ListenerBeans listeners;
    private final ObjectProvider<ColTableBuilderCustomizer> customizers;
    private final ColqlSettings settings;
    private final RebuildExecutor executor;
    private final TableLoader loader;
    private final TableRegistry registry;

    public DefaultColTableFactory(
            ConverterBeans converters,
            ListenerBeans listeners,
            ObjectProvider<ColTableBuilderCustomizer> customizers,
            ColqlSettings settings,
            RebuildExecutor executor,
            TableLoader loader,
            TableRegistry registry) {
        this.converters = converters;
        this.listeners = listeners;
        this.customizers = customizers;
        this.settings = settings;
        this.executor = executor;
        this.loader = loader;
        this.registry = registry;
    }

    @Override
    public <T extends Record> ColTable<T> create(Class<T> type) {
        return coded(() -> create(RecordTables.nameOf(type), type));
    }

    @Override
    public <T extends Record> ColTable<T> create(
            String name, Class<T> type, Consumer<? super ColTable.Builder<T>> more) {
        return coded(() -> buildDeclaredInCode(name, type, RecordTables.builder(type), more));
    }

    @Override
    public ColTable<Row> create(String name, Schema schema, Consumer<? super ColTable.Builder<Row>> more) {
        return coded(() -> buildDeclaredInCode(name, Row.class, ColTable.builder(schema), more));
    }

    /** Gives a caller the exception of the public API. The failure analyzer still finds the mistake as its cause. */
    private static <T> T coded(Supplier<T> creation) {
        try {
            return creation.get();
        } catch (TableSetupException mistake) {
            ErrorCode code = mistake.getCause() instanceof ColqlException e ? e.code() : ErrorCode.INVALID_ARGUMENT;
            throw new ColqlException(code, null, null, String.valueOf(mistake.getMessage()), mistake);
        }
    }

    /** The factory method of a record's bean. */
    public ColTable<?> recordTable(Class<?> type) {
        return create(type.asSubclass(Record.class));
    }

    /** The factory method of the bean of a {@code colql.tables} entry. */
    public ColTable<Row> configuredTable(String name) {
        TableSettings table = settings.forTable(name);
        table.checkComplete();
        Schema declared = table.declaredSchema();
        Schema schema = declared != null ? declared : loader.inferSchema(table);
        return build(table, Row.class, ColTable.builder(schema).name(name), builder -> {});
    }

    private <T> ColTable<T> buildDeclaredInCode(
            String name, Class<T> rowType, ColTable.Builder<T> builder, Consumer<? super ColTable.Builder<T>> more) {
        builder.name(name);
        TableSettings table = settings.forTable(name, rowType);
        table.checkComplete();
        if (table.declaredSchema() != null) {
            throw table.mistake(
                    "has columns both in code and in the properties.",
                    "Remove %s, or rename one of the two tables.",
                    "columns",
                    null);
        }
        return build(table, rowType, builder, more);
    }

    private <T> ColTable<T> build(
            TableSettings own,
            Class<T> rowType,
            ColTable.Builder<T> builder,
            Consumer<? super ColTable.Builder<T>> more) {
        String name = own.name();
        registry.requireFree(name);
        TableMonitor monitor = new TableMonitor(name, own.slowQueryThreshold(), own.historySize());
        converters.addTo(builder);
        executor.applyTo(builder);
        own.applyTo(builder);
        builder.onQuery(monitor).onIndexEvent(monitor);
        listeners.addTo(builder);
        customizers.orderedStream().forEach(customizer -> customizer.customize(name, builder));
        more.accept(builder);

        ColTable<T> table = finish(own, rowType, builder);
        if (!table.name().equals(name)) {
            throw new TableSetupException(
                    "Table '" + name + "' was renamed to '" + table.name() + "' after its properties were applied.",
                    "Pass the name to ColTableFactory.create, and do not set it on the builder.");
        }
        Consumer<Upkeep> register = upkeep -> registry.add(new ManagedTable(table, monitor, upkeep));
        if (settings.loadingEnabled()) {
            loader.fill(table, own, register);
        } else {
            register.accept(Upkeep.NONE);
        }
        return table;
    }

    /** Only with all of its converters can a record be found to have a component that no column holds. */
    private static <T> ColTable<T> finish(TableSettings own, Class<T> rowType, ColTable.Builder<T> builder) {
        try {
            return own.build(builder);
        } catch (TableSetupException mistake) {
            if (rowType.isRecord()
                    && mistake.getCause() instanceof ColqlException refusal
                    && refusal.code() == ErrorCode.INVALID_SCHEMA) {
                throw RecordTables.mistake(rowType, refusal);
            }
            throw mistake;
        }
    }
}
