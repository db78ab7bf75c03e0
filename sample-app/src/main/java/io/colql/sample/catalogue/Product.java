package io.colql.sample.catalogue;

import static java.util.stream.Collectors.toCollection;

import io.colql.ColqlTable;
import io.colql.ColqlType;
import io.colql.EqualityIndex;
import io.colql.PrimaryKey;
import io.colql.SearchIndex;
import io.colql.SortedIndex;
import java.math.BigDecimal;
import java.text.Normalizer;
import java.time.Instant;
import java.util.Collection;
import java.util.Locale;
import java.util.Set;
import java.util.TreeSet;
import java.util.UUID;

/** One row. {@code application.yml} and the profiles say which source the table follows. */
@ColqlTable("products")
public record Product(
        @PrimaryKey UUID id,

        @SearchIndex @SortedIndex(collate = ALPHABET) @ColqlType("string")
        String name,

        @ColqlType("decimal(2)") BigDecimal price,

        @SearchIndex @EqualityIndex @ColqlType("set(string)")
        Set<String> tags,

        @ColqlType("timestamp(6)") Instant updatedAt) {

    /** English order, with numbers by their value. */
    static final String ALPHABET = "en-u-kn";

    /** The table stores what this leaves, so a tag has one spelling whoever wrote it to the source. */
    public Product {
        tags = tidy(tags);
    }

    static Set<String> tidy(Collection<String> tags) {
        return tags.stream()
                .map(tag -> Normalizer.normalize(tag, Normalizer.Form.NFKC).toLowerCase(Locale.ROOT))
                .map(tag -> tag.replaceAll("[\\s,]+", " ").strip())
                .filter(tag -> !tag.isEmpty())
                .collect(toCollection(TreeSet::new));
    }
}
