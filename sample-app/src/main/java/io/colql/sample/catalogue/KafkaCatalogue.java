package io.colql.sample.catalogue;

import com.fasterxml.jackson.databind.ObjectMapper;
import io.colql.ColTable;
import io.colql.spring.ColTableFactory;
import org.springframework.beans.factory.annotation.Value;
import org.springframework.context.annotation.Bean;
import org.springframework.context.annotation.Configuration;
import org.springframework.context.annotation.Profile;
import org.springframework.kafka.config.TopicBuilder;
import org.springframework.kafka.core.KafkaAdmin;
import org.springframework.kafka.core.KafkaTemplate;

/** Keeps the catalogue in a compacted topic. */
@Configuration(proxyBeanMethods = false)
@Profile("kafka")
class KafkaCatalogue {
    private final String topic;

    KafkaCatalogue(@Value("${colql.tables.products.source.topic}") String topic) {
        this.topic = topic;
    }

    /** Replaces the automatic bean only to create the topic first. A {@code NewTopic} bean would come too late. */
    @Bean
    ColTable<Product> products(ColTableFactory tables, KafkaAdmin admin) {
        admin.createOrModifyTopics(TopicBuilder.name(topic).compact().build());
        return tables.create(Product.class);
    }

    @Bean
    ProductStore productStore(KafkaTemplate<String, String> kafka, ObjectMapper json) {
        return new KafkaProductStore(kafka, topic, json);
    }
}
