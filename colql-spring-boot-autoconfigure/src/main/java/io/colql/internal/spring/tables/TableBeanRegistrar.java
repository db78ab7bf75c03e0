package io.colql.internal.spring.tables;

import io.colql.ColTable;
import io.colql.Row;
import io.colql.internal.spring.config.ColqlProperties;
import io.colql.internal.spring.config.ColqlSettings;
import io.colql.internal.spring.config.SourceProperties;
import io.colql.internal.spring.config.TableSettings;
import io.colql.internal.spring.config.TableSetupException;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import org.apache.commons.logging.Log;
import org.apache.commons.logging.LogFactory;
import org.springframework.beans.factory.BeanFactory;
import org.springframework.beans.factory.config.ConfigurableListableBeanFactory;
import org.springframework.beans.factory.support.BeanDefinitionRegistry;
import org.springframework.beans.factory.support.RootBeanDefinition;
import org.springframework.boot.autoconfigure.AutoConfigurationPackages;
import org.springframework.boot.context.properties.bind.Binder;
import org.springframework.context.annotation.ImportBeanDefinitionRegistrar;
import org.springframework.core.ResolvableType;
import org.springframework.core.env.ConfigurableEnvironment;
import org.springframework.core.env.Environment;
import org.springframework.core.io.ResourceLoader;
import org.springframework.core.type.AnnotationMetadata;

/**
 * Defines a bean for each {@code @ColqlTable} record and each {@code colql.tables} entry that the application has not
 * taken care of. The definitions name a factory method, since AOT processing cannot write out an instance supplier.
 */
public final class TableBeanRegistrar implements ImportBeanDefinitionRegistrar {
    /** Ends the name of a table's bean if another bean has the table's own. */
    static final String SUFFIX = "ColTable";

    private static final Log log = LogFactory.getLog("io.colql");

    private final ConfigurableListableBeanFactory beans;
    private final ConfigurableEnvironment environment;
    private final ResourceLoader resources;

    TableBeanRegistrar(BeanFactory beans, Environment environment, ResourceLoader resources) {
        this.beans = (ConfigurableListableBeanFactory) beans;
        this.environment = (ConfigurableEnvironment) environment;
        this.resources = resources;
    }

    @Override
    public void registerBeanDefinitions(AnnotationMetadata importer, BeanDefinitionRegistry registry) {
        Set<String> applicationBeans = Set.of(beans.getBeanNamesForType(ColTable.class, true, false));
        Set<String> taken = tableNamesOf(applicationBeans);

        Map<String, Class<?>> records = new HashMap<>();
        List<String> packages = AutoConfigurationPackages.has(beans) ? AutoConfigurationPackages.get(beans) : List.of();
        for (Class<? extends Record> type : RecordTables.scan(packages, environment, resources)) {
            String name = RecordTables.nameOf(type);
            Class<?> rival = records.put(name, type);
            if (rival != null) {
                throw new TableSetupException(
                        "Two tables are named '" + name + "': " + rival.getName() + " and " + type.getName() + ".",
                        "Give one of them another name in its @ColqlTable.");
            }
            if (!applicationBeans.contains(name) && beans.getBeanNamesForType(tableOf(type), true, false).length == 0) {
                define(registry, name, type, "recordTable", type);
                taken.add(name);
            }
        }

        ColqlSettings settings = new ColqlSettings(
                Binder.get(environment).bindOrCreate(ColqlProperties.PREFIX, ColqlProperties.class), environment);
        for (TableSettings entry : settings.entries()) {
            if (taken.stream().noneMatch(name -> settings.applies(entry, name))
                    && declaresTable(entry, settings.loadingEnabled())) {
                taken.stream()
                        .filter(name -> settings.applies(entry, name + "s")
                                || settings.applies(entry, name.replaceFirst("s$", "")))
                        .forEach(name -> log.warn(entry.prefix() + " declares a table of its own. If it is meant for"
                                + " table '" + name + "', correct its name."));
                define(registry, entry.name(), Row.class, "configuredTable", entry.name());
            }
        }
    }

    /** Returns the names that the tables of these beans are likely to have: the bean's, and its record's. */
    private Set<String> tableNamesOf(Set<String> beanNames) {
        Set<String> names = new HashSet<>(beanNames);
        for (String beanName : beanNames) {
            Class<? extends Record> type = RecordTables.ofBean(beans, beanName);
            if (type != null) {
                names.add(RecordTables.nameOf(type));
            }
        }
        return names;
    }

    /** With loading off there may be no database to ask for the columns, so only a file can supply them. */
    private static boolean declaresTable(TableSettings entry, boolean loading) {
        SourceProperties source = entry.source();
        return entry.declaredSchema() != null || (source != null && (loading || source.location() != null));
    }

    private static void define(
            BeanDefinitionRegistry registry, String table, Class<?> rowType, String method, Object argument) {
        RootBeanDefinition definition = new RootBeanDefinition();
        definition.setTargetType(tableOf(rowType));
        definition.setFactoryBeanName(DefaultColTableFactory.BEAN_NAME);
        definition.setFactoryMethodName(method);
        definition.getConstructorArgumentValues().addIndexedArgumentValue(0, argument);
        // A service class named Orders is as natural as a table named orders.
        boolean nameTaken = registry.containsBeanDefinition(table) || registry.isAlias(table);
        registry.registerBeanDefinition(nameTaken ? table + SUFFIX : table, definition);
    }

    private static ResolvableType tableOf(Class<?> rowType) {
        return ResolvableType.forClassWithGenerics(ColTable.class, rowType);
    }
}
