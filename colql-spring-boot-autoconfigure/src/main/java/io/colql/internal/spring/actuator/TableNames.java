package io.colql.internal.spring.actuator;

import io.colql.internal.spring.tables.ManagedTable;
import io.colql.internal.spring.tables.TableRegistry;
import java.nio.charset.StandardCharsets;
import java.util.HexFormat;
import java.util.Optional;
import java.util.regex.Pattern;

/** Finds the table that a path names. Servers refuse a slash and more in a path, so a name may also be given in hex. */
final class TableNames {
    private static final Pattern ENCODED = Pattern.compile("~\\p{XDigit}+");

    private TableNames() {}

    /** Takes a table's name, or a tilde and the name's UTF-8 bytes in hex. */
    static Optional<ManagedTable> find(TableRegistry tables, String selector) {
        Optional<ManagedTable> named = tables.findManaged(selector);
        if (named.isPresent()
                || selector.length() % 2 == 0
                || !ENCODED.matcher(selector).matches()) {
            return named;
        }
        return tables.findManaged(new String(HexFormat.of().parseHex(selector.substring(1)), StandardCharsets.UTF_8));
    }
}
