package io.colql.spring.data;

import static io.colql.Columns.col;

import io.colql.ColqlException;
import io.colql.ColumnType;
import io.colql.ErrorCode;
import io.colql.ReadQuery;
import io.colql.ResultPage;
import io.colql.internal.execute.Scrolling;
import io.colql.internal.json.JsonBodies;
import io.colql.internal.row.Shape;
import io.colql.internal.util.Arguments;
import io.colql.internal.util.BadRequestException;
import java.util.ArrayList;
import java.util.Collections;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Set;
import org.jspecify.annotations.Nullable;
import org.springframework.data.domain.KeysetScrollPosition;
import org.springframework.data.domain.OffsetScrollPosition;
import org.springframework.data.domain.Page;
import org.springframework.data.domain.PageImpl;
import org.springframework.data.domain.Pageable;
import org.springframework.data.domain.ScrollPosition;
import org.springframework.data.domain.Slice;
import org.springframework.data.domain.SliceImpl;
import org.springframework.data.domain.Sort;
import org.springframework.data.domain.Window;

/**
 * Reads a query in the pages that Spring Data describes. One that has an {@code offset}, a {@code limit}, a {@code
 * limitBy} or an {@code after} of its own is refused with {@code INVALID_QUERY}.
 *
 * <p>A sort names columns, such as {@code price.amount}, and follows the query's own order. The table's key then breaks
 * ties, so that sorted pages also fit together across a reload, or from two instances. With no order at all, rows come
 * in insertion order, or for a keyset by key. Nulls come last unless the sort says otherwise. A sort or a position that
 * does not fit the table fails with a {@link ColqlException}, which the starter answers with HTTP 400.
 *
 * <p>Spring Data's sort has no language, so each method also comes with a {@link Locale}, whose {@linkplain
 * io.colql.Sort#collate alphabetical order} then applies to the sort's string columns.
 */
public final class ColqlPages {
    private ColqlPages() {}

    /** Returns a page and the total, both from one version of the table. */
    public static <T> Page<T> page(ReadQuery<T> query, Pageable pageable) {
        return pageOf(query, pageable, null);
    }

    /** Returns a page and the total, with text in a language's order. */
    public static <T> Page<T> page(ReadQuery<T> query, Pageable pageable, Locale language) {
        return pageOf(query, pageable, Arguments.present(language, "locale"));
    }

    private static <T> Page<T> pageOf(ReadQuery<T> query, Pageable pageable, @Nullable Locale language) {
        ResultPage<T> page = windowed(query, pageable, language, 0).page();
        return new PageImpl<>(page.rows(), pageable, page.total());
    }

    /** Returns a page that knows only whether another follows, which saves counting. */
    public static <T> Slice<T> slice(ReadQuery<T> query, Pageable pageable) {
        return sliceOf(query, pageable, null);
    }

    /** Returns a page without the total, with text in a language's order. */
    public static <T> Slice<T> slice(ReadQuery<T> query, Pageable pageable, Locale language) {
        return sliceOf(query, pageable, Arguments.present(language, "locale"));
    }

    private static <T> Slice<T> sliceOf(ReadQuery<T> query, Pageable pageable, @Nullable Locale language) {
        List<T> rows = windowed(query, pageable, language, 1).list();
        boolean hasNext = pageable.isPaged() && rows.size() > pageable.getPageSize();
        return new SliceImpl<>(hasNext ? rows.subList(0, pageable.getPageSize()) : rows, pageable, hasNext);
    }

    /**
     * Returns up to {@code limit} rows next to a position. A keyset position needs a table with a key, scrolls either
     * way, and may have been through JSON.
     */
    public static <T> Window<T> window(ReadQuery<T> query, Sort sort, ScrollPosition position, int limit) {
        return windowOf(query, sort, position, limit, null);
    }

    /** Returns up to {@code limit} rows next to a position, with text in a language's order. */
    public static <T> Window<T> window(
            ReadQuery<T> query, Sort sort, ScrollPosition position, int limit, Locale language) {
        return windowOf(query, sort, position, limit, Arguments.present(language, "locale"));
    }

    private static <T> Window<T> windowOf(
            ReadQuery<T> query, Sort sort, ScrollPosition position, int limit, @Nullable Locale language) {
        Arguments.check(limit > 0, "expected a limit of 1 or more, got " + limit);
        if (Arguments.present(position, "position") instanceof KeysetScrollPosition keyset) {
            return scroll(Scrolling.of(withoutTies(sorted(query, sort, language))), keyset, limit);
        }
        Arguments.check(position instanceof OffsetScrollPosition, "expected an offset or a keyset position");
        long start = position.isInitial() ? 0 : ((OffsetScrollPosition) position).getOffset() + 1;
        List<T> rows =
                stable(query, sort, language).offset(start).limit(limit + 1L).list();
        return Window.from(
                rows.subList(0, Math.min(limit, rows.size())),
                index -> ScrollPosition.offset(start + index),
                rows.size() > limit);
    }

    private static <T> Window<T> scroll(Scrolling<T> query, KeysetScrollPosition from, int limit) {
        List<String> columns = query.positionColumns();
        Map<String, ?> sent = new LinkedHashMap<>(from.getKeys());
        Map<String, @Nullable Object> position = query.takeComputed(sent);
        position.putAll(JsonBodies.convert(query.shape(), sent));
        if (!position.isEmpty() && !position.keySet().equals(Set.copyOf(columns))) {
            String detail =
                    "expected a position with " + columns + ", got " + position.keySet() + "; did the sort change?";
            throw new BadRequestException(
                    new ColqlException(ErrorCode.INVALID_ARGUMENT, query.shape().table(), null, detail, null));
        }
        List<T> nearest = query.read(position, from.scrollsBackward(), limit + 1L);
        List<T> rows = new ArrayList<>(nearest.subList(0, Math.min(limit, nearest.size())));
        if (from.scrollsBackward()) {
            Collections.reverse(rows);
        }
        return Window.from(
                Collections.unmodifiableList(rows),
                index -> ScrollPosition.of(query.positionOf(rows.get(index)), from.getDirection()),
                nearest.size() > limit);
    }

    private static <T> ReadQuery<T> windowed(
            ReadQuery<T> query, Pageable pageable, @Nullable Locale language, long extraRows) {
        ReadQuery<T> ordered =
                stable(query, Arguments.present(pageable, "pageable").getSort(), language);
        return pageable.isPaged()
                ? ordered.offset(pageable.getOffset()).limit(pageable.getPageSize() + extraRows)
                : ordered;
    }

    /** Rows that nobody has ordered stay in insertion order, which costs nothing. */
    private static <T> ReadQuery<T> stable(ReadQuery<T> query, Sort sort, @Nullable Locale language) {
        ReadQuery<T> sorted = sorted(query, sort, language);
        return Scrolling.of(sorted).isOrdered() ? withoutTies(sorted) : sorted;
    }

    private static <T> ReadQuery<T> withoutTies(ReadQuery<T> query) {
        return query.orderBy(Scrolling.of(query).tieBreakers().stream()
                .map(column -> col(column).<T>asc())
                .toList());
    }

    private static <T> ReadQuery<T> sorted(ReadQuery<T> query, Sort sort, @Nullable Locale language) {
        Shape<T> shape = Scrolling.of(query).shape();
        return query.orderBy(Arguments.present(sort, "sort").stream()
                .map(order -> sortOf(shape, order, language))
                .toList());
    }

    private static <T> io.colql.Sort<T> sortOf(Shape<T> shape, Sort.Order order, @Nullable Locale language) {
        String column = order.getProperty();
        try {
            shape.column(column).checkOrdered("sort");
        } catch (ColqlException e) {
            throw new BadRequestException(e);
        }
        io.colql.Sort<T> sort =
                order.isDescending() ? col(column).desc() : col(column).asc();
        // One request may ask to ignore case in several columns, of which only some are text.
        if (shape.schema().type(column).kind() == ColumnType.Kind.STRING) {
            sort = order.isIgnoreCase() ? sort.ignoreCase() : sort;
            sort = language == null ? sort : sort.collate(language);
        }
        return order.getNullHandling() == Sort.NullHandling.NULLS_FIRST ? sort.nullsFirst() : sort;
    }
}
