package io.colql.sample.catalogue;

import io.colql.ColTable;
import io.colql.spring.ColTableFactory;
import org.springframework.beans.factory.annotation.Value;
import org.springframework.context.annotation.Bean;
import org.springframework.context.annotation.Configuration;
import org.springframework.context.annotation.Profile;
import org.springframework.kafka.config.TopicBuilder;
import org.springframework.kafka.core.KafkaAdmin;

/** Replaces the automatic beans only to create their topics first. A {@code NewTopic} bean would come too late. */
@Configuration(proxyBeanMethods = false)
@Profile("kafka")
class KafkaCatalogue {
    static final String PRODUCTS = "${colql.tables.products.source.topic}";
    static final String INVENTORY = "${colql.tables.inventory.source.topic}";

    @Bean
    ColTable<Product> products(ColTableFactory tables, KafkaAdmin admin, @Value(PRODUCTS) String topic) {
        admin.createOrModifyTopics(TopicBuilder.name(topic).compact().build());
        return tables.create(Product.class);
    }

    @Bean
    ColTable<Stock> inventory(ColTableFactory tables, KafkaAdmin admin, @Value(INVENTORY) String topic) {
        admin.createOrModifyTopics(TopicBuilder.name(topic).compact().build());
        return tables.create(Stock.class);
    }
}
