package io.colql.sample.catalogue;

import io.colql.ColTable;
import io.colql.spring.ColTables;
import jakarta.validation.Valid;
import java.net.URI;
import java.util.List;
import java.util.UUID;
import java.util.concurrent.TimeUnit;
import org.slf4j.LoggerFactory;
import org.springframework.dao.DataAccessException;
import org.springframework.http.HttpStatus;
import org.springframework.http.ProblemDetail;
import org.springframework.http.ResponseEntity;
import org.springframework.kafka.KafkaException;
import org.springframework.transaction.TransactionException;
import org.springframework.web.bind.annotation.DeleteMapping;
import org.springframework.web.bind.annotation.ExceptionHandler;
import org.springframework.web.bind.annotation.GetMapping;
import org.springframework.web.bind.annotation.PathVariable;
import org.springframework.web.bind.annotation.PostMapping;
import org.springframework.web.bind.annotation.PutMapping;
import org.springframework.web.bind.annotation.RequestBody;
import org.springframework.web.bind.annotation.RequestMapping;
import org.springframework.web.bind.annotation.RestController;
import org.springframework.web.server.ResponseStatusException;
import org.springframework.web.servlet.support.ServletUriComponentsBuilder;

/** Reads one product from the table, and writes one to the store. A 202 means that the table does not show it yet. */
@RestController
@RequestMapping("/products")
class ProductController {
    private final ColTable<Product> products;
    private final ProductStore store;
    private final ColTables tables;

    ProductController(ColTable<Product> products, ProductStore store, ColTables tables) {
        this.products = products;
        this.store = store;
        this.tables = tables;
    }

    @GetMapping("/{id}")
    Product get(@PathVariable UUID id) {
        return products.findByKey(id)
                .orElseThrow(() -> new ResponseStatusException(HttpStatus.NOT_FOUND, "There is no product " + id));
    }

    @PostMapping
    ResponseEntity<Product> add(@Valid @RequestBody ProductForm form) {
        UUID id = UUID.randomUUID();
        store.insert(List.of(form.toProduct(id)));
        URI location = ServletUriComponentsBuilder.fromCurrentRequestUri()
                .path("/{id}")
                .build(id);
        return caughtUp()
                ? ResponseEntity.created(location).body(get(id))
                : ResponseEntity.accepted().location(location).build();
    }

    @PutMapping("/{id}")
    ResponseEntity<Product> replace(@PathVariable UUID id, @Valid @RequestBody ProductForm form) {
        store.update(form.toProduct(get(id).id()));
        return caughtUp()
                ? ResponseEntity.ok(get(id))
                : ResponseEntity.accepted().build();
    }

    @DeleteMapping("/{id}")
    ResponseEntity<Void> delete(@PathVariable UUID id) {
        store.delete(get(id).id());
        return caughtUp()
                ? ResponseEntity.noContent().build()
                : ResponseEntity.accepted().build();
    }

    /** Waits for the table to show what was just written, but not through a break of its feed. */
    private boolean caughtUp() {
        return tables.catchUp(products.name())
                .handle((done, failure) -> failure == null)
                .completeOnTimeout(false, 3, TimeUnit.SECONDS)
                .join();
    }

    @ExceptionHandler({DataAccessException.class, TransactionException.class, KafkaException.class})
    ProblemDetail storeFailed(RuntimeException failure) {
        LoggerFactory.getLogger(ProductController.class).warn("A write to the catalogue failed", failure);
        return ProblemDetail.forStatusAndDetail(
                HttpStatus.SERVICE_UNAVAILABLE, "The catalogue's store did not confirm the change");
    }
}
