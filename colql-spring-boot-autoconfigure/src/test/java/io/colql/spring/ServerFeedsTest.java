package io.colql.spring;

import static io.colql.spring.Contexts.SHOP;
import static io.colql.spring.Contexts.customerNames;
import static io.colql.spring.Contexts.describe;
import static io.colql.spring.Contexts.failureReport;
import static io.colql.spring.Contexts.health;
import static io.colql.spring.Contexts.tables;
import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;

import io.colql.spring.shop.Customer;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.UUID;
import org.apache.kafka.clients.admin.Admin;
import org.apache.kafka.clients.admin.NewTopic;
import org.apache.kafka.clients.producer.KafkaProducer;
import org.apache.kafka.clients.producer.ProducerRecord;
import org.apache.kafka.common.serialization.Deserializer;
import org.apache.kafka.common.serialization.StringSerializer;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Nested;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;
import org.junit.jupiter.api.condition.EnabledIfSystemProperty;
import org.junit.jupiter.api.extension.ExtendWith;
import org.junit.jupiter.api.io.TempDir;
import org.springframework.boot.autoconfigure.AutoConfigurations;
import org.springframework.boot.autoconfigure.jdbc.DataSourceAutoConfiguration;
import org.springframework.boot.autoconfigure.kafka.KafkaAutoConfiguration;
import org.springframework.boot.test.context.runner.ApplicationContextRunner;
import org.springframework.boot.test.system.CapturedOutput;
import org.springframework.boot.test.system.OutputCaptureExtension;
import org.springframework.jdbc.core.JdbcTemplate;
import org.springframework.jdbc.datasource.DriverManagerDataSource;

/** The feeds as an application sets them up, against the servers that {@code .ci/kafka} starts. */
@Timeout(120)
@ExtendWith(OutputCaptureExtension.class)
class ServerFeedsTest {
    private static final String SOURCE = "colql.tables.customers.source.";

    private final String name = "t" + UUID.randomUUID().toString().replace("-", "");

    @Nested
    @EnabledIfSystemProperty(named = "colql.postgres.url", matches = ".+")
    class Postgres {
        private final String url = System.getProperty("colql.postgres.url");
        private final String password = url.replaceFirst(".*password=", "");
        private final JdbcTemplate sql = new JdbcTemplate(new DriverManagerDataSource(url));
        private final ApplicationContextRunner application = SHOP.withConfiguration(
                        AutoConfigurations.of(DataSourceAutoConfiguration.class))
                .withPropertyValues(
                        "spring.datasource.url=" + url.replaceFirst("\\?.*", ""),
                        "spring.datasource.username=colql",
                        "spring.datasource.password=" + password,
                        SOURCE + "postgres-table=public." + name,
                        SOURCE + "publication=" + name);

        @BeforeEach
        void createTable() {
            sql.execute("create table " + name + " (id int primary key, full_name text)");
            sql.execute("insert into " + name + " values (1, 'Ada'), (2, 'Bob')");
        }

        private int slots() {
            return sql.queryForObject("select count(*) from pg_replication_slots", Integer.class);
        }

        @Test
        void twoTablesFollowThroughOneSlotOfTheApplicationsPool(CapturedOutput log) {
            sql.execute("create publication " + name + " for table " + name);
            application
                    .withPropertyValues(
                            "colql.tables.inferred.key=id",
                            "colql.tables.inferred.source.postgres-table=" + name,
                            "colql.tables.inferred.source.publication=" + name)
                    .run(context -> {
                        assertThat(customerNames(context)).containsExactly("Ada", "Bob");
                        sql.execute("delete from " + name + " where id = 1; insert into " + name + " values (3, 'Cy')");
                        tables(context).catchUp("customers").get();
                        tables(context).catchUp("inferred").get();

                        assertThat(customerNames(context)).containsExactly("Bob", "Cy");
                        assertThat(tables(context)
                                        .find("inferred")
                                        .orElseThrow()
                                        .query()
                                        .list())
                                .hasToString("[{id=2, full_name=Bob}, {id=3, full_name=Cy}]");
                        assertThat(describe(context, "customers")
                                        .source()
                                        .feed()
                                        .applied())
                                .isEqualTo(2);
                        await().until(() -> slots() == 1);
                        assertThat(tables(context).refresh("customers").get()).isEqualTo(2);
                        assertThat(describe(context, "customers") + " " + health(context) + log.getAll())
                                .contains("kind=postgres", "feed=LIVE")
                                .doesNotContain(password, "Bob");
                    });
            await().until(() -> slots() == 0);
        }

        @Test
        void theReportOfAFailedStartUpHasTheSqlThatMendsIt() {
            application.run(context -> {
                String report = failureReport(context);
                assertThat(report).containsIgnoringCase("create publication").doesNotContain(password);
                sql.execute(report.substring(report.indexOf("To mend it: ") + "To mend it: ".length()));
            });
            application.run(context -> assertThat(customerNames(context)).containsExactly("Ada", "Bob"));
        }
    }

    @Nested
    @EnabledIfSystemProperty(named = "colql.kafka.servers", matches = ".+")
    class Kafka {
        private final Map<String, Object> client =
                Map.of("bootstrap.servers", System.getProperty("colql.kafka.servers"));
        private final KafkaProducer<String, String> producer =
                new KafkaProducer<>(client, new StringSerializer(), new StringSerializer());
        private final ApplicationContextRunner application = SHOP.withConfiguration(
                        AutoConfigurations.of(KafkaAutoConfiguration.class))
                .withPropertyValues(
                        "spring.kafka.bootstrap-servers=" + client.get("bootstrap.servers"),
                        "spring.kafka.consumer.group-id=shop",
                        SOURCE + "topic=" + name);

        @BeforeEach
        void createTopic() throws Exception {
            try (Admin admin = Admin.create(client)) {
                admin.createTopics(List.of(new NewTopic(name, 2, (short) 1)))
                        .all()
                        .get();
            }
        }

        @AfterEach
        void closeProducer() {
            producer.close();
        }

        private void send(int partition, String key, String value) throws Exception {
            producer.send(new ProducerRecord<>(name, partition, key, value)).get();
        }

        @Test
        void aRestartGoesOnFromTheSnapshot(@TempDir Path folder) throws Exception {
            ApplicationContextRunner saved =
                    application.withPropertyValues("colql.tables.customers.snapshot.path=" + folder.resolve("c.colql"));
            send(0, "1", "{\"id\":1,\"fullName\":\"Ada\"}");
            saved.run(context -> {
                send(1, "2", "{\"id\":2,\"fullName\":\"Bob\"}");
                tables(context).catchUp("customers").get();
                assertThat(customerNames(context)).containsExactly("Ada", "Bob");
            });
            send(0, "1", null);

            saved.run(context -> {
                assertThat(customerNames(context)).containsExactly("Bob");
                assertThat(describe(context, "customers").source().feed().reloads())
                        .isZero();
            });
        }

        @Test
        void aShardInDebeziumsFormat() throws Exception {
            send(0, "{\"id\":1}", "{\"op\":\"c\",\"after\":{\"id\":1,\"full_name\":\"Ada\"}}");
            send(1, "{\"id\":2}", "{\"op\":\"c\",\"after\":{\"id\":2,\"full_name\":\"Bob\"}}");
            application
                    .withPropertyValues(SOURCE + "format=debezium", SOURCE + "shard=1/2")
                    .run(context -> assertThat(customerNames(context)).containsExactly("Bob"));
        }

        @Test
        void deserializerBeans() throws Exception {
            send(0, "x", "Ada");
            send(0, "xx", "Bo");
            send(0, "xxx", "Bob");
            send(0, "xxx", null);
            Deserializer<Customer> values = (topic, bytes) -> new Customer(bytes.length, new String(bytes, UTF_8));
            Deserializer<Integer> keys = (topic, bytes) -> bytes.length;
            application
                    .withBean("values", Deserializer.class, () -> values)
                    .withBean("keys", Deserializer.class, () -> keys)
                    .withPropertyValues(SOURCE + "deserializer=values", SOURCE + "key-deserializer=keys")
                    .run(context -> assertThat(customerNames(context)).containsExactly("Bo"));
        }

        @Test
        void aMissingTopicIsReported() {
            application
                    .withPropertyValues(SOURCE + "topic=missing")
                    .run(context -> assertThat(failureReport(context)).contains("--create --topic missing"));
        }
    }
}
