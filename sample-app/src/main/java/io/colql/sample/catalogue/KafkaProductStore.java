package io.colql.sample.catalogue;

import com.fasterxml.jackson.databind.ObjectMapper;
import io.colql.sample.catalogue.Stock.Store;
import java.util.List;
import java.util.Optional;
import java.util.UUID;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CompletionException;
import java.util.function.UnaryOperator;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import org.springframework.beans.factory.annotation.Value;
import org.springframework.context.annotation.Profile;
import org.springframework.kafka.KafkaException;
import org.springframework.kafka.core.KafkaTemplate;
import org.springframework.stereotype.Component;

/** Writes each row as a JSON message under its key, and a tombstone for one that is deleted. */
@Component
@Profile("kafka")
record KafkaProductStore(
        KafkaTemplate<String, String> kafka,
        ObjectMapper json,
        Catalogue catalogue,
        @Value(KafkaCatalogue.PRODUCTS) String products,
        @Value(KafkaCatalogue.INVENTORY) String inventory)
        implements ProductStore {

    @Override
    public void insert(List<Listing> listings) {
        await(listings.stream()
                .flatMap(listing -> Stream.concat(
                        listing.levels().stream()
                                .map(level -> send(inventory, key(listing.id(), level.store()), level)),
                        Stream.of(send(products, listing.id().toString(), listing.product())))));
    }

    /** A topic cannot be read by key, so this reads the tables. Only this instance's edits take turns. */
    @Override
    public synchronized boolean update(UUID id, UnaryOperator<Listing> edit) {
        if (!catalogue.catchUp()) {
            throw new KafkaException("The tables are behind their topics, so an edit could undo another");
        }
        Optional<Listing> edited = catalogue.find(id).map(edit);
        insert(edited.stream().toList());
        return edited.isPresent();
    }

    @Override
    public synchronized void delete(UUID id) {
        await(Stream.concat(
                Stream.of(send(products, id.toString(), null)),
                Stream.of(Store.values()).map(store -> send(inventory, key(id, store), null))));
    }

    private static String key(UUID productId, Store store) {
        return "{\"productId\":\"%s\",\"store\":\"%s\"}".formatted(productId, store);
    }

    private CompletableFuture<?> send(String topic, String key, @Nullable Record row) {
        return kafka.send(topic, key, row == null ? null : json.valueToTree(row).toString());
    }

    private static void await(Stream<? extends CompletableFuture<?>> sending) {
        try {
            CompletableFuture.allOf(sending.toArray(CompletableFuture<?>[]::new))
                    .join();
        } catch (CompletionException failure) {
            throw new KafkaException("Kafka did not confirm the write", failure);
        }
    }
}
