package io.colql.sample.catalogue;

import com.fasterxml.jackson.databind.ObjectMapper;
import java.util.List;
import java.util.UUID;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CompletionException;
import org.springframework.kafka.KafkaException;
import org.springframework.kafka.core.KafkaTemplate;

/** Writes each product as a JSON message under its id, and a tombstone for one that is deleted. */
record KafkaProductStore(KafkaTemplate<String, String> kafka, String topic, ObjectMapper json) implements ProductStore {
    @Override
    public void insert(List<Product> products) {
        await(CompletableFuture.allOf(products.stream().map(this::send).toArray(CompletableFuture<?>[]::new)));
    }

    @Override
    public void update(Product product) {
        await(send(product));
    }

    @Override
    public void delete(UUID id) {
        await(kafka.send(topic, id.toString(), null));
    }

    private CompletableFuture<?> send(Product product) {
        return kafka.send(
                topic, product.id().toString(), json.valueToTree(product).toString());
    }

    private static void await(CompletableFuture<?> sending) {
        try {
            sending.join();
        } catch (CompletionException failure) {
            throw new KafkaException("Kafka did not confirm the write", failure);
        }
    }
}
