package io.colql.internal.spring.loading;

import io.colql.ColqlException;
import io.colql.ColumnType;
import io.colql.internal.spring.config.BeanCycles;
import io.colql.internal.spring.config.SourceProperties;
import io.colql.internal.spring.config.TableSettings;
import io.colql.source.Csv;
import io.colql.source.Jdbc;
import io.colql.source.Source;
import java.util.Map;
import java.util.Objects;
import java.util.function.Supplier;
import javax.sql.DataSource;
import org.jspecify.annotations.Nullable;
import org.springframework.beans.factory.BeanFactory;
import org.springframework.beans.factory.BeanNotOfRequiredTypeException;
import org.springframework.beans.factory.NoSuchBeanDefinitionException;
import org.springframework.core.io.Resource;
import org.springframework.core.io.ResourceLoader;

/** Turns source properties into sources. It looks beans up at once, so that no loading thread has to create one. */
public final class SourceResolver {
    private final BeanFactory beans;
    private final ResourceLoader resources;

    /** A lazy bean that depends on Flyway, Liquibase and the SQL scripts: getting it makes them run. */
    public static final class DatabaseReady {
        public static final String BEAN_NAME = "colqlDatabaseReady";

        public DatabaseReady() {}
    }

    public SourceResolver(BeanFactory beans, ResourceLoader resources) {
        this.beans = beans;
        this.resources = resources;
    }

    TableSource resolve(TableSettings table, SourceProperties properties) {
        if (properties.bean() != null) {
            // The bean may read the database. If the database's set-up needs this table, that order stands.
            BeanCycles.tryToCreate(beans, DatabaseReady.BEAN_NAME);
            return new SupplierSource(bean(table, "source.bean", properties.bean(), Supplier.class));
        }
        try {
            String location = properties.location();
            Source source = location != null ? csv(location, properties) : jdbc(table, properties);
            if (properties.allowMissingColumns()) {
                source = source.allowMissingColumns();
            }
            if (properties.zone() != null) {
                source = source.zone(properties.zone());
            }
            for (Map.Entry<String, ColumnType> column :
                    table.sourceColumnTypes().entrySet()) {
                source = source.columnType(column.getKey(), column.getValue());
            }
            return new EngineSource(location != null ? "csv" : "jdbc", source);
        } catch (ColqlException e) {
            throw table.mistake("has an unusable source setting: " + e.detail() + ".", "Correct %s.", "source", e);
        }
    }

    private Csv csv(String location, SourceProperties properties) {
        Resource resource = resources.getResource(location);
        // Errors show the file's name alone, since the rest of a URL may hold credentials.
        String name = Objects.requireNonNullElse(resource.getFilename(), "the file");
        Csv csv = Csv.from(name, resource::getInputStream).nullValues(properties.nullValues());
        if (properties.separator() != null) {
            csv = csv.separator(properties.separator().charAt(0));
        }
        if (properties.ignoreQuotes()) {
            csv = csv.ignoreQuotes();
        }
        if (properties.charset() != null) {
            csv = csv.charset(properties.charset());
        }
        if (properties.headerLine() != null) {
            csv = csv.headerLine(properties.headerLine());
        }
        if (properties.skipTotalsAndNotes() != null) {
            csv = csv.skipTotalsAndNotes(properties.skipTotalsAndNotes());
        }
        if (properties.decimalSeparator() != null) {
            csv = csv.decimalSeparator(properties.decimalSeparator());
        }
        return properties.dateOrder() == null ? csv : csv.dateOrder(properties.dateOrder());
    }

    private Jdbc jdbc(TableSettings table, SourceProperties properties) {
        DataSource dataSource = bean(table, "source.data-source", properties.dataSource(), DataSource.class);
        beans.getBean(DatabaseReady.class);
        Jdbc jdbc = Jdbc.from(dataSource, Objects.requireNonNull(properties.query()));
        if (properties.fetchSize() != null) {
            jdbc = jdbc.fetchSize(properties.fetchSize());
        }
        return properties.timeout() == null ? jdbc : jdbc.timeout(properties.timeout());
    }

    private <B> B bean(TableSettings table, String key, @Nullable String name, Class<B> type) {
        try {
            return name == null ? beans.getBean(type) : beans.getBean(name, type);
        } catch (NoSuchBeanDefinitionException | BeanNotOfRequiredTypeException e) {
            throw table.mistake(
                    "needs a " + type.getSimpleName() + " for its source: " + e.getMessage() + ".",
                    "Define a " + type.getName() + " bean, and give its name in %s.",
                    key,
                    e);
        }
    }
}
