package io.colql.spring.data;

import static io.colql.Columns.col;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatExceptionOfType;

import com.fasterxml.jackson.core.type.TypeReference;
import com.fasterxml.jackson.databind.ObjectMapper;
import io.colql.ColTable;
import io.colql.ColqlException;
import io.colql.ColqlType;
import io.colql.ErrorCode;
import io.colql.PrimaryKey;
import io.colql.ReadQuery;
import io.colql.Row;
import io.colql.Schema;
import io.colql.SortedIndex;
import io.colql.internal.util.BadRequestException;
import java.io.IOException;
import java.math.BigDecimal;
import java.time.Duration;
import java.time.Instant;
import java.time.LocalDate;
import java.time.LocalDateTime;
import java.time.LocalTime;
import java.time.OffsetDateTime;
import java.time.ZoneOffset;
import java.util.ArrayList;
import java.util.Collections;
import java.util.Comparator;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.Set;
import java.util.UUID;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;
import org.springframework.data.domain.KeysetScrollPosition;
import org.springframework.data.domain.Page;
import org.springframework.data.domain.PageRequest;
import org.springframework.data.domain.Pageable;
import org.springframework.data.domain.ScrollPosition;
import org.springframework.data.domain.Slice;
import org.springframework.data.domain.Sort;
import org.springframework.data.domain.Window;

class ColqlPagesTest {
    record Price(Integer cents) {}

    record Item(
            @PrimaryKey int id,
            @SortedIndex(ignoreCase = true) String name,
            Price price,
            Instant at,
            Set<String> tags) {}

    private static final Sort SORT = Sort.by(
            Sort.Order.desc("price.cents").nullsFirst().ignoreCase(),
            Sort.Order.asc("name").ignoreCase());

    private final Random random = new Random(1);
    private final List<Item> rows = new ArrayList<>(IntStream.range(0, 100)
            .mapToObj(id -> new Item(
                    id,
                    id % 7 == 0 ? null : List.of("a", "A", "b", "B").get(random.nextInt(4)),
                    id % 5 == 0 ? null : new Price(random.nextInt(3)),
                    Instant.ofEpochSecond(id / 2),
                    Set.of()))
            .toList());
    private final List<Item> sorted = rows.stream()
            .sorted(Comparator.comparing(
                            Item::price,
                            Comparator.nullsFirst(
                                    Comparator.comparing(Price::cents).reversed()))
                    .thenComparing(Item::name, Comparator.nullsLast(String.CASE_INSENSITIVE_ORDER)))
            .toList();
    private final ColTable<Item> items = ColTable.of(Item.class);

    /** Each read meets another order of insertion, as it might on another instance. */
    private ColTable<Item> reloaded() {
        Collections.shuffle(rows, random);
        items.replaceAll(rows);
        return items;
    }

    @Test
    void pagesFitTogetherAcrossReloads() {
        List<Item> paged = new ArrayList<>();
        List<Item> sliced = new ArrayList<>();
        for (int number = 0; number < 5; number++) {
            Page<Item> page = ColqlPages.page(reloaded().query(), PageRequest.of(number, 25, SORT));
            Slice<Item> slice = ColqlPages.slice(reloaded().query(), PageRequest.of(number, 25, SORT));
            paged.addAll(page.getContent());
            sliced.addAll(slice.getContent());

            assertThat(page.getTotalElements()).isEqualTo(100);
            assertThat(slice.hasNext()).isEqualTo(page.hasNext()).isEqualTo(number < 3);
        }

        assertThat(paged).isEqualTo(sliced).isEqualTo(sorted);
    }

    @Test
    void anUnpagedRequestGetsAllRowsAndTheQuerysOwnOrderComesFirst() {
        assertThat(ColqlPages.page(reloaded().query(), Pageable.unpaged())).containsExactlyElementsOf(rows);
        assertThat(ColqlPages.slice(items.query(), Pageable.unpaged(SORT))).containsExactlyElementsOf(sorted);
        assertThat(ColqlPages.page(
                        items.query().orderBy(col(Item::at).desc()), PageRequest.of(0, 3, Sort.Direction.DESC, "id")))
                .extracting(Item::id)
                .containsExactly(99, 98, 97);
    }

    @Test
    void windowsScrollByOffsetAndByKeysetEitherWay() {
        for (ScrollPosition start : List.of(
                ScrollPosition.offset(),
                ScrollPosition.keyset(),
                ScrollPosition.keyset().backward())) {
            boolean backward = start instanceof KeysetScrollPosition keyset && keyset.scrollsBackward();
            List<Item> seen = new ArrayList<>();
            Window<Item> window;
            ScrollPosition position = start;
            do {
                window = ColqlPages.window(reloaded().query(), SORT, position, 7);
                seen.addAll(backward ? 0 : seen.size(), window.getContent());
                position = window.positionAt(backward ? 0 : window.size() - 1);
            } while (window.hasNext());

            assertThat(seen).as("from %s", start).isEqualTo(sorted);
        }
    }

    @Test
    void aKeysetMayHaveBeenThroughJsonAndItsRowMayBeGone() {
        reloaded().deleteByKey(10);
        ScrollPosition position = ScrollPosition.forward(Map.of("at", "1970-01-01T00:00:05Z", "id", 10));

        assertThat(ColqlPages.window(items.query(), Sort.by("at"), position, 2))
                .extracting(Item::id)
                .containsExactly(11, 12);
        assertThatExceptionOfType(BadRequestException.class)
                .isThrownBy(() -> ColqlPages.window(items.query(), Sort.by("name"), position, 2))
                .withMessageContaining("[name, id]");
    }

    enum Grade {
        LOW,
        HIGH;

        @Override
        public String toString() {
            return "a grade";
        }
    }

    record Fine(
            @PrimaryKey long id,
            @ColqlType("decimal(2)") BigDecimal amount,
            @ColqlType("timestamp(9)") Instant at,
            OffsetDateTime placed,
            LocalDateTime local,
            LocalDate day,
            LocalTime time,
            Duration took,
            UUID token,
            float rate,
            double level,
            Grade grade,
            boolean done) {
        static Fine of(int n) {
            Instant at = Instant.ofEpochSecond(1_800_000_000, 123_456_000 + 1_000L * n);
            return new Fine(
                    Long.MAX_VALUE - n,
                    BigDecimal.valueOf(123_456_789_012_345_670L + n, 2),
                    at.plusNanos(n),
                    at.atOffset(ZoneOffset.ofHours(n)),
                    LocalDateTime.of(2027, 1, 1, 0, 0).plusSeconds(n),
                    LocalDate.ofEpochDay(n),
                    LocalTime.ofNanoOfDay(n),
                    Duration.ofDays(10_000).plusNanos(n),
                    new UUID(n, n),
                    n / 10f,
                    n / 3.0,
                    Grade.values()[n % 2],
                    n % 3 == 0);
        }
    }

    /** A browser takes each number for a double. */
    @Test
    void aKeysetOfAnyTypeSurvivesJson() throws IOException {
        ColTable<Fine> table = ColTable.of(Fine.class);
        table.insertMany(IntStream.range(0, 7).mapToObj(Fine::of).toList());
        ObjectMapper json = new ObjectMapper();

        for (String column : table.schema().names()) {
            for (boolean asBrowser : List.of(false, true)) {
                List<Fine> read = new ArrayList<>();
                ScrollPosition position = ScrollPosition.keyset();
                for (int page = 0; page < 4; page++) {
                    Window<Fine> window = ColqlPages.window(table.query(), Sort.by(column), position, 2);
                    read.addAll(window.getContent());
                    Map<String, ?> keys = ((KeysetScrollPosition) window.positionAt(window.size() - 1)).getKeys();
                    Map<String, Object> parsed =
                            json.readValue(json.writeValueAsString(keys), new TypeReference<>() {});
                    if (asBrowser) {
                        parsed.replaceAll((name, value) -> value instanceof Number n ? n.doubleValue() : value);
                    }
                    position = ScrollPosition.forward(parsed);
                }

                assertThat(read)
                        .as("by %s", column)
                        .isEqualTo(table.query().orderBy(column).orderBy("id").list());
            }
        }
    }

    @Test
    void aBadSortIsTheClientsMistakeAndALimitIsNot() {
        for (String column : List.of("nope", "price", "tags")) {
            assertThatExceptionOfType(BadRequestException.class)
                    .isThrownBy(() -> ColqlPages.page(items.query(), PageRequest.of(0, 5, Sort.by(column))))
                    .returns(column, ColqlException::column);
        }
        for (ReadQuery<Item> placed : List.of(
                items.query().limit(5),
                items.query().limitBy(1, "name"),
                items.query().after(rows.get(0)))) {
            assertThatExceptionOfType(ColqlException.class)
                    .isThrownBy(() -> ColqlPages.page(placed, PageRequest.of(0, 5)))
                    .isNotInstanceOf(BadRequestException.class)
                    .withMessageContaining("expected a query without offset, limit, limitBy or after")
                    .returns(ErrorCode.INVALID_QUERY, ColqlException::code);
        }
    }

    @Test
    void aKeysetNeedsAKeyAndARowThatHasOne() {
        ColTable<Row> notes = ColTable.builder(
                        Schema.builder().column("code", "string?").build())
                .build();
        notes.insert(Row.of(Collections.singletonMap("code", null)));

        assertThatExceptionOfType(ColqlException.class)
                .isThrownBy(() -> ColqlPages.window(notes.query(), Sort.by("code"), ScrollPosition.keyset(), 1))
                .returns(ErrorCode.UNIQUE_INDEX_REQUIRED, ColqlException::code);

        notes.createUniqueIndex("code");
        ScrollPosition next = ColqlPages.window(notes.query(), Sort.unsorted(), ScrollPosition.keyset(), 1)
                .positionAt(0);

        assertThatExceptionOfType(ColqlException.class)
                .isThrownBy(() -> ColqlPages.window(notes.query(), Sort.unsorted(), next, 1))
                .withMessageContaining("column 'code': expected a row with a key");
    }
}
