package io.colql.sample.orders;

import static io.colql.Columns.col;

import io.colql.Aggregate;
import io.colql.ColTable;
import io.colql.Query;
import io.colql.ReadQuery;
import io.colql.sample.search.Paging;
import io.colql.sample.search.SearchResult;
import io.colql.sample.search.Searches;
import io.colql.sample.search.Watches;
import jakarta.validation.Valid;
import java.math.BigDecimal;
import java.math.RoundingMode;
import java.net.URI;
import java.util.List;
import org.jspecify.annotations.Nullable;
import org.springframework.http.HttpStatus;
import org.springframework.http.ResponseEntity;
import org.springframework.web.bind.annotation.DeleteMapping;
import org.springframework.web.bind.annotation.GetMapping;
import org.springframework.web.bind.annotation.PatchMapping;
import org.springframework.web.bind.annotation.PathVariable;
import org.springframework.web.bind.annotation.PostMapping;
import org.springframework.web.bind.annotation.RequestBody;
import org.springframework.web.bind.annotation.RequestMapping;
import org.springframework.web.bind.annotation.ResponseStatus;
import org.springframework.web.bind.annotation.RestController;
import org.springframework.web.server.ResponseStatusException;
import org.springframework.web.servlet.mvc.method.annotation.SseEmitter;
import org.springframework.web.servlet.support.ServletUriComponentsBuilder;

/** Reads and writes orders. The table is thread-safe, so nothing here takes a lock. */
@RestController
@RequestMapping("/orders")
class OrderController {
    private final ColTable<Order> orders;
    private final Searches searches;
    private final Watches watches;

    OrderController(ColTable<Order> orders, Searches searches, Watches watches) {
        this.orders = orders;
        this.searches = searches;
        this.watches = watches;
    }

    @GetMapping
    SearchResult<Order> search(@Valid OrderFilter filter, @Valid Paging paging) {
        return searches.run(paging.applyTo(orders.where(filter.condition())));
    }

    @GetMapping("/watch")
    ResponseEntity<SseEmitter> watch(@Valid OrderFilter filter, @Valid Paging paging) {
        Query<Order> matches = orders.where(filter.condition());
        ReadQuery<Order> page = paging.applyTo(matches);
        return watches.open(() -> searches.run(page), matches);
    }

    @GetMapping("/{id}")
    Order get(@PathVariable long id) {
        return orders.findBy(col(Order::id), id).orElseThrow(() -> notFound(id));
    }

    @PostMapping
    ResponseEntity<Order> create(@Valid @RequestBody NewOrder request) {
        Order order = request.toOrder();
        orders.insert(order);
        URI location = ServletUriComponentsBuilder.fromCurrentRequestUri()
                .path("/{id}")
                .build(order.id());
        return ResponseEntity.created(location).body(order);
    }

    @PatchMapping("/{id}")
    Order change(@PathVariable long id, @Valid @RequestBody OrderChange change) {
        // Reading inside the write returns this change, and not a later one.
        return orders.writeAndGet(transaction -> {
            transaction.updateBy(col(Order::id), id, change::applyTo);
            return transaction.findBy(col(Order::id), id).orElseThrow(() -> notFound(id));
        });
    }

    @DeleteMapping("/{id}")
    @ResponseStatus(HttpStatus.NO_CONTENT)
    void delete(@PathVariable long id) {
        if (orders.deleteBy(col(Order::id), id) == 0) {
            throw notFound(id);
        }
    }

    @GetMapping("/revenue")
    List<Revenue> revenueByCountry(@Valid OrderFilter filter) {
        var revenue = Aggregate.sum(col(Order::amount));
        var groups = orders.where(filter.condition())
                .groupBy(col(Order::country))
                .aggregate(revenue)
                .orderBy(revenue.desc())
                .list();
        return groups.stream()
                .map(group -> new Revenue(group.get(col(Order::country)), group.count(), money(group.get(revenue))))
                .toList();
    }

    private static BigDecimal money(double amount) {
        return BigDecimal.valueOf(amount).setScale(2, RoundingMode.HALF_EVEN);
    }

    private static ResponseStatusException notFound(long id) {
        return new ResponseStatusException(HttpStatus.NOT_FOUND, "There is no order " + id);
    }

    record Revenue(@Nullable String country, long orders, BigDecimal revenue) {}
}
