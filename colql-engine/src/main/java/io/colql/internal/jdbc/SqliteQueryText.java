package io.colql.internal.jdbc;

import java.util.HashMap;
import java.util.Locale;
import java.util.Map;
import java.util.regex.MatchResult;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/** Just enough of a SQLite query's text to tell which name a parameter is compared with, which the driver cannot. */
final class SqliteQueryText {
    /** A comment, a string, a quoted name, a parameter, a word, a comparison, or any other sign. */
    private static final Pattern TOKEN = Pattern.compile(
            "--[^\\n]*|/\\*.*?\\*/|'[^']*'|\"[^\"]*\"|`[^`]*`|\\[[^]]*]|\\?\\d{0,9}|[\\w$[^\\p{ASCII}]]+|[<>=!]+|\\S",
            Pattern.DOTALL);

    private static final Pattern CAPITALS = Pattern.compile("[A-Z]+");

    // These match the tokens before a parameter, and those after it.
    private static final Pattern NAME_BEFORE = Pattern.compile(
            "\n(.+)\n(?:[<>=!]+|is(?:\nnot)?|(?:not\n)?(?:between(?:\n.+\nand)?|in\n\\((?:\n.+\n,)*+))\n\\z");
    private static final Pattern NAME_AFTER =
            Pattern.compile("\n(?:[<>=!]+|(?:not\n)?between)\n(?:.+\n\\.\n)*+(.+)\n(?!\\()");

    private final StringBuilder tokens = new StringBuilder("\n");
    private final Map<Integer, Integer> offsetsByParameter = new HashMap<>();

    SqliteQueryText(String sql) {
        int parameters = 0;
        for (String token : TOKEN.matcher(sql).results().map(MatchResult::group).toList()) {
            if (token.startsWith("?")) {
                int index = token.equals("?") ? parameters + 1 : Integer.parseInt(token.substring(1));
                parameters = Math.max(parameters, index);
                offsetsByParameter.put(index, tokens.length());
                tokens.append("?\n");
            } else if (token.startsWith("'")) {
                tokens.append("''\n");
            } else if (!token.startsWith("--") && !token.startsWith("/*")) {
                boolean quoted = token.length() > 1 && "\"`[".indexOf(token.charAt(0)) >= 0;
                tokens.append(lower(quoted ? token.substring(1, token.length() - 1) : token))
                        .append('\n');
            }
        }
    }

    /** SQLite ignores the case of ASCII letters only. */
    private static String lower(String name) {
        return CAPITALS.matcher(name).replaceAll(capitals -> capitals.group().toLowerCase(Locale.ROOT));
    }

    /** Returns the tokens in lower case and without quotes, each between two line breaks. */
    String tokens() {
        return tokens.toString();
    }

    /** Returns the token on the other side of a parameter's comparison, or null if it stands in none. */
    @Nullable
    String nameComparedWith(int parameter) {
        Integer offset = offsetsByParameter.get(parameter);
        if (offset == null) {
            return null;
        }
        Matcher before = NAME_BEFORE.matcher(tokens).region(0, offset);
        if (before.find()) {
            return before.group(1);
        }
        Matcher after = NAME_AFTER.matcher(tokens).region(offset + 1, tokens.length());
        return after.lookingAt() ? after.group(1) : null;
    }

    /** Returns whether a name may be an expression's alias, and so not the table's column of that name. */
    boolean mayRedefine(String name) {
        return tokens.indexOf("\nas\n" + name + "\n") >= 0 || tokens.indexOf("\n)\n" + name + "\n") >= 0;
    }
}
