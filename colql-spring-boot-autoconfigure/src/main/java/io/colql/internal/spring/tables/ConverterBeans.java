package io.colql.internal.spring.tables;

import io.colql.ColTable;
import io.colql.ColqlException;
import io.colql.internal.spring.config.BeanCycles;
import io.colql.internal.spring.config.TableSetupException;
import io.colql.spring.ColumnConverter;
import java.util.HashMap;
import java.util.Map;
import org.springframework.beans.factory.BeanFactoryUtils;
import org.springframework.beans.factory.ListableBeanFactory;

/** Gives each new table the application's {@link ColumnConverter} beans. */
public final class ConverterBeans {
    private final ListableBeanFactory beans;

    public ConverterBeans(ListableBeanFactory beans) {
        this.beans = beans;
    }

    void addTo(ColTable.Builder<?> builder) {
        Map<Class<?>, String> namesByClass = new HashMap<>();
        for (String name : BeanFactoryUtils.beanNamesForTypeIncludingAncestors(beans, ColumnConverter.class)) {
            if (!BeanCycles.tryToCreate(beans, name)) {
                throw new TableSetupException(
                        "The ColumnConverter '" + name + "' needs a table, and every table needs the converters first.",
                        "Make its @Bean method static, and inject no table into it.");
            }
            ColumnConverter<?, ?> converter = beans.getBean(name, ColumnConverter.class);
            String rival = namesByClass.put(converter.type(), name);
            if (rival != null) {
                throw new TableSetupException(
                        "The beans '" + rival + "' and '" + name + "' both convert "
                                + converter.type().getName() + ".",
                        "Remove one. A ColTableBuilderCustomizer can give one table another converter.");
            }
            add(builder, name, converter);
        }
    }

    private static <A, B> void add(ColTable.Builder<?> builder, String name, ColumnConverter<A, B> converter) {
        try {
            builder.converter(converter.type(), converter.columnType(), converter.toStored(), converter.fromStored());
        } catch (ColqlException e) {
            throw new TableSetupException(
                    "The ColumnConverter '" + name + "' cannot be used: " + e.detail() + ".", "Correct the bean.", e);
        }
    }
}
