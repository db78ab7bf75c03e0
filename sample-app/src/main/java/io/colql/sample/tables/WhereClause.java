package io.colql.sample.tables;

import static io.colql.Columns.col;

import io.colql.ColqlException;
import io.colql.ColumnType;
import io.colql.Condition;
import io.colql.ErrorCode;
import io.colql.NamedColumn;
import io.colql.Schema;
import java.math.BigDecimal;
import java.time.Duration;
import java.time.Instant;
import java.time.LocalDate;
import java.time.LocalDateTime;
import java.time.OffsetDateTime;
import java.time.format.DateTimeParseException;
import java.util.Arrays;
import java.util.List;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/** One {@code where} parameter: {@code column:operator:value}. Every refusal is a {@link ColqlException}. */
record WhereClause(
        NamedColumn column,
        ColumnType type,
        String operator,
        @Nullable String operand) {
    static WhereClause parse(String clause, Schema schema) {
        String[] parts = clause.split(":", 3); // Later colons belong to the value, as in a time of day.
        if (parts.length < 2) {
            throw new ColqlException(ErrorCode.INVALID_QUERY, "expected column:operator:value, got '" + clause + "'");
        }
        return new WhereClause(col(parts[0]), schema.type(parts[0]), parts[1], parts.length == 3 ? parts[2] : null);
    }

    Condition<Object> condition() {
        return switch (operator) {
            case "eq" -> column.eq(value(text()));
            case "ne" -> column.ne(value(text()));
            case "gt" -> column.gt(value(text()));
            case "gte" -> column.gte(value(text()));
            case "lt" -> column.lt(value(text()));
            case "lte" -> column.lte(value(text()));
            case "between" -> between(values());
            case "in" -> column.in(values());
            case "notIn" -> column.notIn(values());
            case "isNull" -> withoutValue(column.isNull());
            case "isNotNull" -> withoutValue(column.isNotNull());
            case "startsWith" -> column.startsWith(text());
            case "endsWith" -> column.endsWith(text());
            case "contains" -> column.contains(text());
            case "eqIgnoreCase" -> column.eqIgnoreCase(text());
            case "startsWithIgnoreCase" -> column.startsWithIgnoreCase(text());
            case "endsWithIgnoreCase" -> column.endsWithIgnoreCase(text());
            case "containsIgnoreCase" -> column.containsIgnoreCase(text());
            case "has" -> column.has(ofElements().value(text()));
            case "hasAny" -> column.hasAny(ofElements().values());
            case "hasAll" -> column.hasAll(ofElements().values());
            case "isEmpty" -> withoutValue(column.isEmpty());
            default ->
                throw refusal(
                        ErrorCode.INVALID_QUERY,
                        "expected an operator such as eq, gte, between, in, isNull or contains, got '" + operator
                                + "'");
        };
    }

    /** Returns this clause for reading a collection's elements. The table refuses a column that has none. */
    private WhereClause ofElements() {
        return new WhereClause(column, Objects.requireNonNullElse(type.elementType(), type), operator, operand);
    }

    private Condition<Object> between(List<Object> bounds) {
        if (bounds.size() != 2) {
            throw refusal(ErrorCode.INVALID_QUERY, "between takes two values, low,high; got " + bounds.size());
        }
        return column.between(bounds.get(0), bounds.get(1));
    }

    private Condition<Object> withoutValue(Condition<Object> condition) {
        if (operand != null && !operand.isEmpty()) {
            throw refusal(ErrorCode.INVALID_QUERY, operator + " takes no value");
        }
        return condition;
    }

    private String text() {
        if (operand == null) {
            throw refusal(ErrorCode.INVALID_QUERY, operator + " needs a value");
        }
        return operand;
    }

    /** Splits at the commas that have no backslash before them. */
    private List<Object> values() {
        if (text().isEmpty()) {
            return List.of();
        }
        return Arrays.stream(text().split("(?<!\\\\),", -1))
                .map(item -> value(item.replace("\\,", ",")))
                .toList();
    }

    /**
     * {@code parseValue} accepts only what the column could hold, but {@code quantity:lt:300} is a fair question of a
     * byte. So numbers and times are read at full range, and the table compares them exactly.
     */
    private Object value(String text) {
        try {
            return switch (type.kind()) {
                case DATE -> LocalDate.parse(text);
                case DATETIME -> LocalDateTime.parse(text);
                case TIMESTAMP -> Instant.parse(text);
                case OFFSET_DATETIME -> OffsetDateTime.parse(text);
                case DURATION -> Duration.parse(text);
                default ->
                    Number.class.isAssignableFrom(type.javaType()) ? new BigDecimal(text) : type.parseValue(text);
            };
        } catch (NumberFormatException | DateTimeParseException malformed) {
            throw refusal(ErrorCode.TYPE_MISMATCH, "expected " + type + ", got '" + text + "'");
        } catch (ColqlException refused) {
            throw refusal(refused.code(), refused.detail());
        }
    }

    private ColqlException refusal(ErrorCode code, String detail) {
        return new ColqlException(code, null, column.name(), detail, null);
    }
}
