package io.colql.sample.catalogue;

import jakarta.validation.Valid;
import java.net.URI;
import java.util.List;
import java.util.UUID;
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

/** Reads one product from the tables, and writes one to the store. A 202 means that they do not show it yet. */
@RestController
@RequestMapping("/products")
class ProductController {
    private final Catalogue catalogue;
    private final ProductStore store;

    ProductController(Catalogue catalogue, ProductStore store) {
        this.catalogue = catalogue;
        this.store = store;
    }

    @GetMapping("/{id}")
    Listing get(@PathVariable UUID id) {
        return catalogue.find(id).orElseThrow(() -> notFound(id));
    }

    @PostMapping
    ResponseEntity<Listing> add(@Valid @RequestBody ProductForm form) {
        UUID id = UUID.randomUUID();
        store.insert(List.of(form.toListing(id)));
        URI location = ServletUriComponentsBuilder.fromCurrentRequestUri()
                .path("/{id}")
                .build(id);
        return catalogue.catchUp()
                ? ResponseEntity.created(location).body(get(id))
                : ResponseEntity.accepted().location(location).build();
    }

    @PutMapping("/{id}")
    ResponseEntity<Listing> replace(@PathVariable UUID id, @Valid @RequestBody ProductForm form) {
        Original was = form.was();
        if (!store.update(id, present -> was == null ? form.toListing(id) : was.merge(form.toListing(id), present))) {
            throw notFound(id);
        }
        return catalogue.catchUp()
                ? ResponseEntity.ok(get(id))
                : ResponseEntity.accepted().build();
    }

    @DeleteMapping("/{id}")
    ResponseEntity<Void> delete(@PathVariable UUID id) {
        store.delete(get(id).id());
        return catalogue.catchUp()
                ? ResponseEntity.noContent().build()
                : ResponseEntity.accepted().build();
    }

    private static ResponseStatusException notFound(UUID id) {
        return new ResponseStatusException(
                HttpStatus.NOT_FOUND, "There is no product " + id + "; it may have been deleted");
    }

    @ExceptionHandler({DataAccessException.class, TransactionException.class, KafkaException.class})
    ProblemDetail storeFailed(RuntimeException failure) {
        LoggerFactory.getLogger(ProductController.class).warn("A write to the catalogue failed", failure);
        return ProblemDetail.forStatusAndDetail(
                HttpStatus.SERVICE_UNAVAILABLE, "The catalogue's store did not confirm the change");
    }
}
