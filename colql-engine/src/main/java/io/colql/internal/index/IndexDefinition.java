package io.colql.internal.index;

import io.colql.ColqlException;
import io.colql.ColumnType;
import io.colql.ErrorCode;
import io.colql.IndexKind;
import io.colql.internal.expression.ColumnName;
import io.colql.internal.expression.Term;
import io.colql.internal.language.Library;
import io.colql.internal.operand.SortKey;
import io.colql.internal.operand.StoredColumn;
import io.colql.internal.row.Shape;
import io.colql.internal.sort.Collation;
import io.colql.internal.sort.Direction;
import io.colql.internal.storage.Store;
import io.colql.internal.util.Arguments;
import io.colql.internal.util.BadRequestException;
import io.colql.internal.util.Limits;
import io.colql.internal.util.Messages;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.IllformedLocaleException;
import java.util.List;
import java.util.Locale;
import java.util.Set;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Collectors;

/**
 * An index's table, kind and key.
 *
 * @param advice what to add to the error for a duplicate key
 */
public record IndexDefinition(String table, IndexKind kind, IndexKey key, String advice) {
    private static final String LOWER = "lower(";
    private static final Pattern COLLATE =
            Pattern.compile("(.*\\S)\\s+collate\\s+(\\S+)\\s*", Pattern.CASE_INSENSITIVE);

    /** Returns the index on a term: a column, or else a text such as {@code a+b}, {@code lower(a)} or {@code a collate fr}. */
    public static IndexDefinition of(Shape<?> shape, IndexKind kind, Term term) {
        return new IndexDefinition(shape.table(), kind, keyOf(shape, kind, term), "").checked();
    }

    /** Returns the index of a table's declared key. */
    public static IndexDefinition ofKey(Shape<?> shape) {
        return on(shape, IndexKind.UNIQUE, shape.key()).checked();
    }

    /** Returns an index of the engine's own on some columns, without judging whether a user could ask for it. */
    public static IndexDefinition on(Shape<?> shape, IndexKind kind, List<StoredColumn> columns) {
        List<IndexKey.Part> parts = new ArrayList<>();
        addParts(columns, kind, false, parts);
        return new IndexDefinition(shape.table(), kind, new IndexKey(List.copyOf(parts)), "");
    }

    /** Returns the key that a term names, without judging whether it can be indexed. */
    public static IndexKey keyOf(Shape<?> shape, IndexKind kind, Term term) {
        List<IndexKey.Part> parts = new ArrayList<>();
        if (!(term instanceof ColumnName name)) {
            addParts(List.of(term.bindStored(shape)), kind, false, parts);
        } else if (name.owner() != null) {
            addParts(name.bindAll(shape), kind, false, parts);
        } else {
            parse(shape, kind, Arguments.present(name.name(), "column name"), parts);
        }
        return new IndexKey(List.copyOf(parts));
    }

    /** A column's own name may hold a plus or be a call, so the longest text that is a name is taken first. */
    private static void parse(Shape<?> shape, IndexKind kind, String text, List<IndexKey.Part> parts) {
        List<String> pieces = List.of(text.split("\\+", -1));
        if (!shape.hasPath(text)) {
            Limits.check(pieces.size(), 4L * Limits.KEY_COLUMNS, "parts in the name of an index", shape.table());
        }
        for (int from = 0, to; from < pieces.size(); from = to) {
            to = pieces.size();
            while (to > from + 1 && !shape.hasPath(pathOf(shape, String.join("+", pieces.subList(from, to))))) {
                to--;
            }
            String part = String.join("+", pieces.subList(from, to));
            String plain = withoutCollate(shape, part);
            String path = pathOf(shape, part);
            boolean ignoreCase = !path.strip().equals(plain.strip());
            if (plain.equals(part)) {
                addParts(shape.columnsUnder(path), kind, ignoreCase, parts);
            } else {
                String tag = COLLATE.matcher(part).replaceFirst("$2");
                shape.columnsUnder(path).forEach(column -> parts.add(collated(column, kind, tag, ignoreCase)));
            }
        }
    }

    private static String withoutCollate(Shape<?> shape, String part) {
        Matcher clause = COLLATE.matcher(part);
        return !shape.hasPath(part) && clause.matches() ? clause.group(1) : part;
    }

    private static IndexKey.Part collated(StoredColumn column, IndexKind kind, String tag, boolean ignoreCase) {
        if (kind != IndexKind.SORTED || column.type().kind() != ColumnType.Kind.STRING) {
            throw column.codec()
                    .failure(ErrorCode.INVALID_INDEX, "only a sorted index on a string can have a language's order");
        }
        try {
            Locale locale =
                    new Locale.Builder().setLanguageTag(tag.replace('_', '-')).build();
            return new IndexKey.Part(
                    column,
                    SortKey.of(column, Direction.ASCENDING)
                            .collated(locale, ignoreCase)
                            .collation());
        } catch (IllformedLocaleException | BadRequestException e) {
            throw column.codec()
                    .failure(ErrorCode.INVALID_INDEX, "expected a language tag such as fr or de-AT, got " + tag);
        }
    }

    /** Returns a part's text without the spaces, the {@code lower(...)} or the {@code collate} around its path. */
    private static String pathOf(Shape<?> shape, String written) {
        String part = withoutCollate(shape, written);
        String text = shape.hasPath(part) ? part : part.strip();
        boolean lower =
                !shape.hasPath(text) && text.regionMatches(true, 0, LOWER, 0, LOWER.length()) && text.endsWith(")");
        return lower ? text.substring(LOWER.length(), text.length() - 1).strip() : text;
    }

    private static void addParts(
            List<StoredColumn> columns, IndexKind kind, boolean ignoreCase, List<IndexKey.Part> parts) {
        for (StoredColumn column : columns) {
            ColumnType.Kind type = column.type().kind();
            if (ignoreCase
                    && (kind != IndexKind.SORTED
                            || (type != ColumnType.Kind.STRING && type != ColumnType.Kind.DICTIONARY))) {
                throw column.codec().failure(ErrorCode.INVALID_INDEX, "only a sorted index on text can ignore case");
            }
            Collation natural =
                    kind == IndexKind.SORTED ? Collation.natural(column.codec().encoding()) : Collation.KEYS;
            parts.add(new IndexKey.Part(
                    column, ignoreCase && type == ColumnType.Kind.STRING ? Collation.FOLDED : natural));
        }
    }

    private IndexDefinition checked() {
        Limits.check(key.width(), Limits.KEY_COLUMNS, "columns in an index", table);
        Set<StoredColumn> seen = new HashSet<>();
        for (IndexKey.Part part : key.parts()) {
            ColumnType type = part.column().type();
            String obstacle = null;
            if (!seen.add(part.column())) {
                obstacle = "it names this column twice";
            } else if (kind == IndexKind.SEARCH) {
                obstacle = key.width() > 1
                        ? "a search index has one column, so give each column its own"
                        : type.supports(kind) ? null : "only text has words";
                Library.LUCENE.require(table, part.column().name());
            } else if (type.elementType() != null && (key.width() > 1 || !type.supports(kind))) {
                obstacle = "a set or a list takes only an equality index of its own, which finds rows by element";
            } else if (key.width() == 1 && !type.supports(kind)) {
                obstacle = kind == IndexKind.UNIQUE
                        ? "a boolean alone tells only two rows apart, so name more columns"
                        : "a scan of one bit a row is faster than any index, so remove it";
            }
            if (obstacle != null) {
                throw part.column()
                        .codec()
                        .failure(
                                ErrorCode.INVALID_INDEX,
                                "a column of type " + type + " cannot have the index " + name() + "; " + obstacle);
            }
        }
        return this;
    }

    public IndexDefinition withAdvice(String text) {
        return new IndexDefinition(table, kind, key, text);
    }

    public boolean isSameAs(IndexDefinition other) {
        return kind == other.kind && key.equals(other.key);
    }

    /** Refuses the name of a different index, as when a column is called {@code a+b} and the key is {@code a} and {@code b}. */
    public void checkNamedApartFrom(IndexDefinition other) {
        if (name().equals(other.name())) {
            throw new ColqlException(
                    ErrorCode.INVALID_INDEX, table, key.name(), "another index is called " + name() + " already", null);
        }
    }

    public String name() {
        return kind.name().toLowerCase(Locale.ROOT) + ":" + key.name();
    }

    /** Returns the error for a row that has the key of another. */
    public ColqlException duplicate(Store store, int row) {
        String values = key.parts().stream()
                .map(part -> Messages.describe(
                        part.column().codec().read(part.column().in(store), row)))
                .collect(Collectors.joining(", "));
        return new ColqlException(
                ErrorCode.DUPLICATE_KEY,
                table,
                key.name(),
                "expected a unique value, got a second row with " + values + advice,
                null);
    }
}
