package io.colql.internal.snapshot;

import io.colql.ColqlException;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.HexFormat;
import java.util.List;
import java.util.Map;
import java.util.function.Function;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/** Reads strict JSON into maps, lists, strings, doubles, booleans and null. It refuses a repeated key. */
final class Json {
    private static final int MAX_DEPTH = 16;
    private static final Pattern NUMBER = Pattern.compile("-?+(0|[1-9]\\d*+)(\\.\\d++)?+([eE][+-]?+\\d++)?+");
    private static final String ESCAPES = "\"\\/bfnrt";
    private static final String ESCAPED = "\"\\/\b\f\n\r\t";

    private final String text;
    private final Matcher number;
    private final Function<String, ColqlException> refusal;
    private int position;

    private Json(String text, Function<String, ColqlException> refusal) {
        this.text = text;
        this.number = NUMBER.matcher(text);
        this.refusal = refusal;
    }

    static @Nullable Object parse(String text, Function<String, ColqlException> refusal) {
        Json json = new Json(text, refusal);
        Object value = json.value(0);
        json.skipSpace();
        if (json.position < text.length()) {
            throw json.expected("the end");
        }
        return value;
    }

    private @Nullable Object value(int depth) {
        if (depth > MAX_DEPTH) {
            throw expected("at most " + MAX_DEPTH + " levels");
        }
        if (take("{")) {
            return object(depth);
        } else if (take("[")) {
            return array(depth);
        } else if (take("\"")) {
            return string();
        } else if (take("true")) {
            return true;
        } else if (take("false")) {
            return false;
        } else if (take("null")) {
            return null;
        } else if (number.region(position, text.length()).lookingAt()) {
            position = number.end();
            return Double.valueOf(number.group());
        }
        throw expected("a value");
    }

    private Map<String, @Nullable Object> object(int depth) {
        Map<String, @Nullable Object> members = new HashMap<>();
        while (!take("}")) {
            if (!members.isEmpty()) {
                require(",");
            }
            require("\"");
            String key = string();
            if (members.containsKey(key)) {
                throw expected("a new key");
            }
            require(":");
            members.put(key, value(depth + 1));
        }
        return members;
    }

    private List<@Nullable Object> array(int depth) {
        List<@Nullable Object> elements = new ArrayList<>();
        while (!take("]")) {
            if (!elements.isEmpty()) {
                require(",");
            }
            elements.add(value(depth + 1));
        }
        return elements;
    }

    private String string() {
        StringBuilder string = new StringBuilder();
        for (char next = nextInString(); next != '"'; next = nextInString()) {
            string.append(next == '\\' ? escape() : next);
        }
        return string.toString();
    }

    private char escape() {
        char letter = nextInString();
        if (letter != 'u') {
            int known = ESCAPES.indexOf(letter);
            if (known < 0) {
                throw expected("an escape");
            }
            return ESCAPED.charAt(known);
        }
        for (int digits = 0; digits < 4; digits++) {
            if (!HexFormat.isHexDigit(nextInString())) {
                throw expected("a hexadecimal digit");
            }
        }
        return (char) HexFormat.fromHexDigits(text, position - 4, position);
    }

    private char nextInString() {
        if (position == text.length() || text.charAt(position) < ' ') {
            throw expected("the rest of a string");
        }
        return text.charAt(position++);
    }

    private void require(String token) {
        if (!take(token)) {
            throw expected(token);
        }
    }

    private boolean take(String token) {
        skipSpace();
        boolean found = text.startsWith(token, position);
        position += found ? token.length() : 0;
        return found;
    }

    private void skipSpace() {
        while (position < text.length() && " \t\r\n".indexOf(text.charAt(position)) >= 0) {
            position++;
        }
    }

    private ColqlException expected(String what) {
        return refusal.apply("expected " + what + " at character " + position);
    }
}
