package io.colql.internal.json;

import io.colql.ColqlException;
import io.colql.ErrorCode;
import io.colql.internal.util.Limits;
import java.io.IOException;
import org.jspecify.annotations.Nullable;

/**
 * Parses JSON into maps, lists, strings, booleans and numbers. A number with a point or an exponent is a {@code
 * BigDecimal}, so no digit is lost. Spring Boot 3 brings Jackson 2 and Spring Boot 4 brings Jackson 3, so either will do.
 */
public abstract sealed class JsonReader {
    /** Parsed, a value of two or three bytes takes up to a hundred. */
    static final int MAX_VALUES = 500_000;

    private JsonReader() {}

    /** Returns a reader on the Jackson that is there, or null if none is. */
    public static @Nullable JsonReader find() {
        if (isPresent("tools.jackson.databind.ObjectMapper")) {
            return Jackson3.reader();
        }
        return isPresent("com.fasterxml.jackson.databind.ObjectMapper") ? Jackson2.reader() : null;
    }

    private static boolean isPresent(String name) {
        try {
            Class.forName(name, false, JsonReader.class.getClassLoader());
            return true;
        } catch (ClassNotFoundException absent) {
            return false;
        }
    }

    /**
     * Returns the one value that the bytes hold.
     *
     * @throws ColqlException {@code INVALID_SOURCE}, without the parser's message, which quotes the text; or
     *     {@code LIMIT_EXCEEDED}
     */
    public final @Nullable Object read(byte[] json) {
        if (json.length > MAX_VALUES) {
            checkValues(countValues(json));
        }
        try {
            return parse(json);
        } catch (IOException | RuntimeException e) {
            throw new ColqlException(ErrorCode.INVALID_SOURCE, null, null, "is not valid JSON", e);
        }
    }

    static void checkValues(long count) {
        Limits.check(count, MAX_VALUES, "names and values in JSON", null);
    }

    /** Each name and value but the outermost follows one of four marks. */
    private static int countValues(byte[] json) {
        int count = 0;
        boolean quoted = false;
        for (int at = 0; at < json.length; at++) {
            switch (json[at]) {
                case '\\' -> at++;
                case '"' -> quoted = !quoted;
                case '{', '[', ',', ':' -> count += quoted ? 0 : 1;
                case 0 -> count++; // The parser takes it for UTF-16, in which quotes cannot be followed by byte.
                default -> {}
            }
        }
        return count;
    }

    abstract @Nullable Object parse(byte[] json) throws IOException;

    static final class Jackson2 extends JsonReader {
        private final com.fasterxml.jackson.databind.ObjectReader reader =
                new com.fasterxml.jackson.databind.ObjectMapper()
                        .readerFor(Object.class)
                        .with(com.fasterxml.jackson.databind.DeserializationFeature.USE_BIG_DECIMAL_FOR_FLOATS)
                        .with(com.fasterxml.jackson.databind.DeserializationFeature.FAIL_ON_TRAILING_TOKENS);

        static JsonReader reader() {
            return new Jackson2();
        }

        @Override
        @Nullable
        Object parse(byte[] json) throws IOException {
            return reader.readValue(json);
        }
    }

    static final class Jackson3 extends JsonReader {
        private final tools.jackson.databind.ObjectReader reader = new tools.jackson.databind.ObjectMapper()
                .readerFor(Object.class)
                .with(tools.jackson.databind.DeserializationFeature.USE_BIG_DECIMAL_FOR_FLOATS)
                .with(tools.jackson.databind.DeserializationFeature.FAIL_ON_TRAILING_TOKENS);

        static JsonReader reader() {
            return new Jackson3();
        }

        @Override
        @Nullable
        Object parse(byte[] json) {
            return reader.readValue(json);
        }
    }
}
