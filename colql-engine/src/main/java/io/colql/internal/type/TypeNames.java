package io.colql.internal.type;

import io.colql.ColqlException;
import io.colql.ColumnType;
import io.colql.ErrorCode;
import io.colql.internal.util.Messages;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.regex.Pattern;
import java.util.stream.Collectors;

/** Reads and writes the names of column types. */
public final class TypeNames {
    private static final String KNOWN = "int8, int16, int32, int64, uint8, uint16, uint32, float32, float64, "
            + "decimal(scale), boolean, dictionary(a,b,...), string, date, datetime, datetime(6), timestamp, "
            + "timestamp(6) or uuid, with ? after it to allow nulls";
    private static final Pattern SMALL_NUMBER = Pattern.compile("\\d{1,4}");

    private TypeNames() {}

    public static ColumnType parse(String name) {
        String text = name.strip();
        boolean nullable = text.endsWith("?");
        text = nullable ? text.substring(0, text.length() - 1).strip() : text;
        int open = text.indexOf('(');
        ColumnType type;
        if (open < 0) {
            type = plain(text, name);
        } else if (text.endsWith(")")) {
            type = withArguments(text.substring(0, open).strip(), text.substring(open + 1, text.length() - 1), name);
        } else {
            throw unknown(name);
        }
        return nullable ? type.nullable() : type;
    }

    private static ColumnType plain(String word, String name) {
        return switch (word.toLowerCase(Locale.ROOT)) {
            case "int8" -> ColumnType.INT8;
            case "int16" -> ColumnType.INT16;
            case "int32" -> ColumnType.INT32;
            case "int64" -> ColumnType.INT64;
            case "uint8" -> ColumnType.UINT8;
            case "uint16" -> ColumnType.UINT16;
            case "uint32" -> ColumnType.UINT32;
            case "float32" -> ColumnType.FLOAT32;
            case "float64" -> ColumnType.FLOAT64;
            case "boolean" -> ColumnType.BOOLEAN;
            case "string" -> ColumnType.STRING;
            case "date" -> ColumnType.DATE;
            case "datetime" -> ColumnType.DATETIME;
            case "timestamp" -> ColumnType.TIMESTAMP;
            case "uuid" -> ColumnType.UUID;
            default -> throw unknown(name);
        };
    }

    private static ColumnType withArguments(String word, String arguments, String name) {
        return switch (word.toLowerCase(Locale.ROOT)) {
            case "decimal" -> ColumnType.decimal(number(arguments, name));
            case "datetime" -> ColumnType.datetime(number(arguments, name));
            case "timestamp" -> ColumnType.timestamp(number(arguments, name));
            case "dictionary" -> ColumnType.dictionary(values(arguments, name));
            default -> throw unknown(name);
        };
    }

    private static int number(String argument, String name) {
        if (!SMALL_NUMBER.matcher(argument.strip()).matches()) {
            throw unknown(name);
        }
        return Integer.parseInt(argument.strip());
    }

    private static List<String> values(String arguments, String name) {
        List<String> values = new ArrayList<>();
        boolean quoted = false;
        int start = 0;
        for (int i = 0; i < arguments.length(); i++) {
            quoted ^= arguments.charAt(i) == '"';
            if (!quoted && arguments.charAt(i) == ',') {
                values.add(unquote(arguments.substring(start, i).strip(), name));
                start = i + 1;
            }
        }
        values.add(unquote(arguments.substring(start).strip(), name));
        return values;
    }

    private static String unquote(String written, String name) {
        if (!needsQuotes(written)) {
            return written;
        }
        String value = written.length() < 2
                ? ""
                : written.substring(1, written.length() - 1).replace("\"\"", "\"");
        if (!quote(value).equals(written)) {
            throw unknown(name);
        }
        return value;
    }

    private static boolean needsQuotes(String value) {
        return value.isEmpty() || value.contains(",") || value.contains("\"") || !value.equals(value.strip());
    }

    private static String quote(String value) {
        return '"' + value.replace("\"", "\"\"") + '"';
    }

    public static String format(ColumnType type) {
        String arguments = switch (type.kind()) {
            case DECIMAL -> "(" + type.scale() + ")";
            case DATETIME, TIMESTAMP -> type.scale() == 6 ? "(6)" : "";
            case DICTIONARY ->
                type.values().stream()
                        .map(value -> needsQuotes(value) ? quote(value) : value)
                        .collect(Collectors.joining(",", "(", ")"));
            default -> "";
        };
        return type.kind().name().toLowerCase(Locale.ROOT) + arguments + (type.isNullable() ? "?" : "");
    }

    private static ColqlException unknown(String name) {
        return Messages.refusal(ErrorCode.INVALID_SCHEMA, null, null, "a type name: " + KNOWN, name);
    }
}
