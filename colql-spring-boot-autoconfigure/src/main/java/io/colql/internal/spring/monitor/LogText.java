package io.colql.internal.spring.monitor;

import java.util.regex.Pattern;

/** Makes names safe to log. A column's name may come from a file's header, where it can hold a line break. */
final class LogText {
    private static final Pattern CONTROL = Pattern.compile("[\\p{Cc}\\p{Zl}\\p{Zp}]");

    private LogText() {}

    static String oneLine(Object text) {
        return CONTROL.matcher(text.toString()).replaceAll(" ");
    }
}
