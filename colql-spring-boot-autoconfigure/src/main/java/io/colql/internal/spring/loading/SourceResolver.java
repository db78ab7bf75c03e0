package io.colql.internal.spring.loading;

import io.colql.ColqlException;
import io.colql.ColumnType;
import io.colql.Schema;
import io.colql.feed.Feed;
import io.colql.feed.PollingFeed;
import io.colql.feed.PostgresFeed;
import io.colql.internal.spring.config.BeanCycles;
import io.colql.internal.spring.config.SourceProperties;
import io.colql.internal.spring.config.TableSettings;
import io.colql.internal.spring.config.TableSetupException;
import io.colql.internal.spring.transaction.Transactions;
import io.colql.source.Csv;
import io.colql.source.Jdbc;
import io.colql.source.Source;
import java.util.Map;
import java.util.Objects;
import java.util.function.Supplier;
import java.util.regex.Pattern;
import javax.sql.DataSource;
import org.jspecify.annotations.Nullable;
import org.springframework.beans.factory.BeanFactory;
import org.springframework.core.io.Resource;
import org.springframework.core.io.ResourceLoader;
import org.springframework.util.ClassUtils;

/** Turns source properties into sources. It looks beans up at once, so that no loading thread has to create one. */
public final class SourceResolver {
    private static final String IDENTIFIER = "(?:[\\p{L}_][\\p{L}\\p{N}_$]*+|\"(?:[^\"]|\"\")++\")";
    private static final Pattern TABLE_NAME = Pattern.compile(IDENTIFIER + "(?:\\." + IDENTIFIER + ")?");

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

    /** Returns a source that is loaded whole. */
    TableSource resolve(TableSettings table, SourceProperties properties) {
        if (properties.bean() != null) {
            return new SupplierSource(
                    new SourceBeans(beans, table).get("source.bean", properties.bean(), Supplier.class),
                    Transactions.reader(beans));
        }
        try {
            String location = properties.location();
            return location != null
                    ? new EngineSource("csv", configured(csv(location, properties), table, properties))
                    : new EngineSource("jdbc", jdbc(table, properties, Objects.requireNonNull(properties.query())));
        } catch (ColqlException e) {
            throw unusable(table, e);
        }
    }

    /** Returns the feed that the properties describe or name, or null if the source is one to load whole. */
    @Nullable
    FeedSource resolveFeed(TableSettings table, SourceProperties properties) {
        try {
            if (properties.bean() != null) {
                // The bean may read the database. If the database's set-up needs this table, that order stands.
                BeanCycles.tryToCreate(beans, DatabaseReady.BEAN_NAME);
                return beans.containsBean(properties.bean()) && beans.getBean(properties.bean()) instanceof Feed feed
                        ? new FeedSource("bean", feed)
                        : null;
            } else if (properties.topic() != null) {
                requireClass(
                        table,
                        "org.springframework.kafka.core.ConsumerFactory",
                        "source.topic",
                        "spring-kafka or, on Spring Boot 4, spring-boot-starter-kafka");
                return new FeedSource(
                        "kafka", KafkaFeeds.of(properties.topic(), properties, new SourceBeans(beans, table)));
            }
            String followed = table.postgresTable();
            if (followed != null) {
                return new FeedSource("postgres", postgres(table, properties, followed));
            }
            SourceProperties.Changes changes = properties.changes();
            return changes == null ? null : new FeedSource("polling", polling(table, properties, changes));
        } catch (ColqlException e) {
            throw unusable(table, e);
        }
    }

    /** Returns the columns that a source has, or null if it cannot tell. */
    @Nullable
    Schema inferSchema(TableSettings table, SourceProperties properties) {
        String name = properties.postgresTable();
        if (name != null) {
            if (!TABLE_NAME.matcher(name).matches()) {
                throw table.mistake("does not name a PostgreSQL table.", "Correct %s.", "source.postgres-table", null);
            }
            return jdbc(table, properties, "select * from " + name).schema();
        }
        return properties.topic() != null || properties.bean() != null
                ? null
                : resolve(table, properties).inferSchema();
    }

    private Feed postgres(TableSettings table, SourceProperties properties, String name) {
        requireClass(table, "org.postgresql.Driver", "source.postgres-table", "org.postgresql:postgresql");
        PostgresFeed feed = PostgresFeed.of(dataSource(table, properties), name).publication(properties.publication());
        if (properties.allowMissingColumns()) {
            feed = feed.allowMissingColumns();
        }
        return properties.zone() == null ? feed : feed.zone(properties.zone());
    }

    private Feed polling(TableSettings table, SourceProperties properties, SourceProperties.Changes changes) {
        Jdbc all = jdbc(table, properties, Objects.requireNonNull(properties.query()));
        PollingFeed feed = PollingFeed.of(all, changes.query(), changes.column());
        if (changes.deletedColumn() != null) {
            feed = feed.deletedColumn(changes.deletedColumn());
        }
        if (changes.interval() != null) {
            feed = feed.interval(changes.interval());
        }
        if (changes.checkInterval() != null) {
            feed = feed.checkInterval(changes.checkInterval());
        }
        return changes.overlap() == null ? feed : feed.overlap(changes.overlap());
    }

    /** Applies the settings that files and queries share. Each of them returns a source of the same class. */
    @SuppressWarnings("unchecked")
    private static <S extends Source> S configured(S plain, TableSettings table, SourceProperties properties) {
        Source source = properties.allowMissingColumns() ? plain.allowMissingColumns() : plain;
        if (properties.zone() != null) {
            source = source.zone(properties.zone());
        }
        for (Map.Entry<String, ColumnType> column : table.sourceColumnTypes().entrySet()) {
            source = source.columnType(column.getKey(), column.getValue());
        }
        return (S) source;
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

    private Jdbc jdbc(TableSettings table, SourceProperties properties, String query) {
        Jdbc jdbc = configured(Jdbc.from(dataSource(table, properties), query), table, properties);
        if (properties.fetchSize() != null) {
            jdbc = jdbc.fetchSize(properties.fetchSize());
        }
        return properties.timeout() == null ? jdbc : jdbc.timeout(properties.timeout());
    }

    private DataSource dataSource(TableSettings table, SourceProperties properties) {
        DataSource dataSource =
                new SourceBeans(beans, table).get("source.data-source", properties.dataSource(), DataSource.class);
        beans.getBean(DatabaseReady.class);
        return dataSource;
    }

    private void requireClass(TableSettings table, String name, String key, String dependency) {
        if (!ClassUtils.isPresent(name, getClass().getClassLoader())) {
            throw table.mistake(
                    "cannot follow its source without the class " + name + ".",
                    "Add the dependency " + dependency + ", or remove %s.",
                    key,
                    null);
        }
    }

    private static TableSetupException unusable(TableSettings table, ColqlException e) {
        return table.mistake("has an unusable source setting: " + e.detail() + ".", "Correct %s.", "source", e);
    }
}
