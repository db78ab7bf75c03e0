/**
 * The ColQL engine. An application opens the packages of its records and their method references to this module.
 *
 * <p>The module is open so that the starter reaches the internals at run time, wherever a build tool puts it: a
 * qualified export would not reach the class path. Applications can compile against the exported packages only.
 */
@SuppressWarnings("requires-automatic") // fastutil has no descriptor, but its manifest fixes its name.
open module io.colql {
    requires transitive java.sql;
    requires de.siegmar.fastcsv;
    requires it.unimi.dsi.fastutil.core;
    requires static org.postgresql.jdbc;
    requires static transitive org.jspecify;
    requires static com.fasterxml.jackson.annotation;
    requires static com.fasterxml.jackson.databind;
    requires static com.ibm.icu;
    requires static org.apache.lucene.analysis.icu;
    requires static org.apache.lucene.core;
    requires static kafka.clients;
    requires static tools.jackson.databind;

    exports io.colql;
    exports io.colql.feed;
    exports io.colql.source;
    exports io.colql.testing;
}
