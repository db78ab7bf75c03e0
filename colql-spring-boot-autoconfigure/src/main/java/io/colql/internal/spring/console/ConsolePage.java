package io.colql.internal.spring.console;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.io.IOException;
import java.io.UncheckedIOException;
import java.security.MessageDigest;
import java.security.NoSuchAlgorithmException;
import java.util.Base64;
import java.util.List;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.springframework.core.io.ClassPathResource;

/** Joins the console's markup, styles and scripts into one page, whose policy lets nothing else load or run. */
final class ConsolePage {
    private static final String MARKUP = "console.html";
    private static final String STYLES = "console.css";

    /** They share one scope, and each uses only those before it. */
    private static final List<String> SCRIPTS = List.of(
            "dom.js",
            "format.js",
            "widgets.js",
            "faults.js",
            "sidebar.js",
            "views.js",
            "indexes.js",
            "timeline.js",
            "reads.js",
            "slow-queries.js",
            "upkeep.js",
            "table.js",
            "endpoint.js",
            "poller.js",
            "theme.js",
            "console.js");

    private ConsolePage() {}

    static String render(String endpointUrl) {
        String styles = read(STYLES);
        String script = SCRIPTS.stream().map(ConsolePage::read).collect(Collectors.joining("\n"));
        String policy = "default-src 'none'; connect-src 'self'; img-src data:; base-uri 'none'; style-src "
                + hash(styles) + "; script-src " + hash(script);
        return read(MARKUP)
                .replace("@policy@", policy)
                .replace("@styles@", styles)
                .replace("@script@", script)
                .replace("@endpoint@", endpointUrl.replace("&", "&amp;").replace("\"", "&quot;"));
    }

    static Stream<ClassPathResource> resources() {
        return Stream.concat(Stream.of(MARKUP, STYLES), SCRIPTS.stream()).map(ConsolePage::resource);
    }

    private static ClassPathResource resource(String name) {
        return new ClassPathResource(name, ConsolePage.class);
    }

    /** A browser turns CR LF into LF before it checks a hash, and a Windows checkout may have them. */
    private static String read(String name) {
        try {
            return resource(name).getContentAsString(UTF_8).replace("\r\n", "\n");
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }

    private static String hash(String source) {
        try {
            byte[] digest = MessageDigest.getInstance("SHA-256").digest(source.getBytes(UTF_8));
            return "'sha256-" + Base64.getEncoder().encodeToString(digest) + "'";
        } catch (NoSuchAlgorithmException e) {
            throw new AssertionError("every JVM has SHA-256", e);
        }
    }
}
