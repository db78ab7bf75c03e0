package io.colql.sample.catalogue;

import com.fasterxml.jackson.annotation.JsonIgnoreProperties;
import io.colql.sample.catalogue.Stock.Store;
import jakarta.validation.constraints.NotNull;
import java.math.BigDecimal;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.UUID;
import org.springframework.http.HttpStatus;
import org.springframework.web.server.ResponseStatusException;

/** A product as it was when an edit began. It tells that edit's changes from those that others have made since. */
@JsonIgnoreProperties({"id", "updatedAt"})
record Original(
        @NotNull String name,
        @NotNull BigDecimal price,
        @NotNull Set<@NotNull String> tags,
        @NotNull Map<Store, @NotNull Integer> stock) {

    /** Returns the present product with the edit's changes. A value that both have changed is a conflict. */
    Listing merge(Listing edited, Listing present) {
        UUID id = present.id();
        Set<String> seen = Product.tidy(tags);
        Set<String> mergedTags = Product.tidy(present.tags());
        mergedTags.removeIf(tag -> seen.contains(tag) && !edited.tags().contains(tag));
        edited.tags().stream().filter(tag -> !seen.contains(tag)).forEach(mergedTags::add);
        List<Stock> levels = edited.levels().stream()
                .map(level -> new Stock(
                        id,
                        level.store(),
                        choose(
                                "stock[" + level.store() + "]",
                                stock.getOrDefault(level.store(), 0),
                                level.units(),
                                present.stock().getOrDefault(level.store(), 0))))
                .toList();
        return new Listing(
                id,
                choose("name", name.strip(), edited.name(), present.name().strip()),
                choose("price", price, edited.price(), present.price()),
                mergedTags,
                edited.updatedAt(),
                levels);
    }

    private static <V extends Comparable<V>> V choose(String field, V original, V edited, V present) {
        if (edited.compareTo(original) == 0) {
            return present;
        }
        if (present.compareTo(original) == 0 || present.compareTo(edited) == 0) {
            return edited;
        }
        var conflict = new ResponseStatusException(
                HttpStatus.CONFLICT, field + ": was changed to " + present + " by someone else, so nothing was saved");
        conflict.getBody().setProperties(Map.of("parameter", field, "present", present));
        throw conflict;
    }
}
