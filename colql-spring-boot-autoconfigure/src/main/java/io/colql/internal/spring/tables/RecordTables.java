package io.colql.internal.spring.tables;

import io.colql.ColTable;
import io.colql.ColqlException;
import io.colql.ColqlTable;
import io.colql.internal.spring.config.TableSetupException;
import java.util.Collection;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.TreeMap;
import org.jspecify.annotations.Nullable;
import org.springframework.beans.factory.annotation.AnnotatedBeanDefinition;
import org.springframework.beans.factory.config.BeanDefinition;
import org.springframework.beans.factory.config.ConfigurableListableBeanFactory;
import org.springframework.context.annotation.ClassPathScanningCandidateComponentProvider;
import org.springframework.core.env.Environment;
import org.springframework.core.io.ResourceLoader;
import org.springframework.core.type.filter.AnnotationTypeFilter;
import org.springframework.util.ClassUtils;
import org.springframework.util.StringUtils;

/** Finds the records that describe tables, and explains what is wrong with one. */
final class RecordTables {
    private RecordTables() {}

    /** Returns the {@link ColqlTable} records in these packages, in order of class name. */
    static Collection<Class<? extends Record>> scan(
            List<String> packages, Environment environment, ResourceLoader resources) {
        ClassPathScanningCandidateComponentProvider scanner =
                new ClassPathScanningCandidateComponentProvider(false, environment) {
                    @Override
                    protected boolean isCandidateComponent(AnnotatedBeanDefinition definition) {
                        return true;
                    }
                };
        scanner.setResourceLoader(resources);
        scanner.addIncludeFilter(new AnnotationTypeFilter(ColqlTable.class));
        Map<String, Class<? extends Record>> records = new TreeMap<>();
        for (String name : packages) {
            for (BeanDefinition found : scanner.findCandidateComponents(name)) {
                String className = Objects.requireNonNull(found.getBeanClassName());
                records.put(className, asRecord(ClassUtils.resolveClassName(className, resources.getClassLoader())));
            }
        }
        return records.values();
    }

    /** Names a table as the engine does. Building one to ask would need the converter beans, which come later. */
    static String nameOf(Class<? extends Record> type) {
        ColqlTable annotation = type.getAnnotation(ColqlTable.class);
        return annotation == null || annotation.value().isBlank()
                ? StringUtils.uncapitalize(type.getSimpleName())
                : annotation.value();
    }

    /** Returns the record that a table's bean is declared with, if it is. */
    static @Nullable Class<? extends Record> ofBean(ConfigurableListableBeanFactory beans, String beanName) {
        Class<?> rowType = beans.containsBeanDefinition(beanName)
                ? beans.getMergedBeanDefinition(beanName)
                        .getResolvableType()
                        .as(ColTable.class)
                        .resolveGeneric()
                : null;
        return rowType != null && rowType.isRecord() ? rowType.asSubclass(Record.class) : null;
    }

    static <T extends Record> ColTable.Builder<T> builder(Class<T> type) {
        try {
            return ColTable.builder(type);
        } catch (ColqlException e) {
            throw mistake(type, e);
        }
    }

    static TableSetupException mistake(Class<?> type, ColqlException refusal) {
        return new TableSetupException(
                "The record " + type.getName() + " cannot describe a table. " + refusal.getMessage(),
                refusal.column() == null
                        ? "Correct the record."
                        : "Change the type or the annotations of its component '" + refusal.column()
                                + "'. A class that has no column type needs a ColumnConverter bean.",
                refusal);
    }

    private static Class<? extends Record> asRecord(Class<?> type) {
        if (!type.isRecord()) {
            throw new TableSetupException(
                    type.getName() + " has @ColqlTable, but is not a record.",
                    "Make it a record, or remove the annotation.");
        }
        return type.asSubclass(Record.class);
    }
}
