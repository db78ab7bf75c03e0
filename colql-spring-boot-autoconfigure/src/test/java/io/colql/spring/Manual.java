package io.colql.spring;

import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.net.URI;
import java.net.http.HttpRequest;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Iterator;
import java.util.List;
import java.util.regex.Pattern;
import org.springframework.boot.env.YamlPropertySourceLoader;
import org.springframework.context.ApplicationContextInitializer;
import org.springframework.context.ConfigurableApplicationContext;
import org.springframework.core.env.PropertySource;
import org.springframework.core.io.ByteArrayResource;
import org.springframework.http.HttpHeaders;

/** Reads recipes from the manual's own pages, so that a test runs what a reader would copy. */
final class Manual {
    private static final Pattern BLOCK = Pattern.compile("(?ms)^```\\w+\\n(.*?)^```");
    private static final Pattern WORD = Pattern.compile("'([^']*)'|([^\\s\\\\]+)");

    private Manual() {}

    /** Returns the one code block of a page that has this text. */
    static String block(String page, String text) throws IOException {
        List<String> blocks = BLOCK.matcher(
                        Files.readString(Path.of("../docs", page)).replace("\r", ""))
                .results()
                .map(match -> match.group(1))
                .filter(block -> block.contains(text))
                .toList();
        assertThat(blocks).as("blocks of %s with %s", page, text).hasSize(1);
        return blocks.get(0);
    }

    static ApplicationContextInitializer<ConfigurableApplicationContext> settings(String yaml) throws IOException {
        List<PropertySource<?>> sources =
                new YamlPropertySourceLoader().load(yaml, new ByteArrayResource(yaml.getBytes(StandardCharsets.UTF_8)));
        return context -> sources.forEach(context.getEnvironment().getPropertySources()::addFirst);
    }

    /** Returns the request that a block's curl command sends, but to this port of the loopback address. */
    static HttpRequest curl(String block, int port) {
        Iterator<String> words = WORD.matcher(block.substring(block.indexOf("curl ") + "curl ".length()))
                .results()
                .map(word -> word.group(word.group(1) != null ? 1 : 2))
                .iterator();
        HttpRequest.Builder request = HttpRequest.newBuilder();
        while (words.hasNext()) {
            String word = words.next();
            switch (word) {
                case "-H" -> {
                    String[] header = words.next().split(": ", 2);
                    request.header(header[0], header[1]);
                }
                case "-u" -> {
                    String[] user = words.next().split(":", 2);
                    request.header("Authorization", "Basic " + HttpHeaders.encodeBasicAuth(user[0], user[1], null));
                }
                case "-d" -> request.POST(HttpRequest.BodyPublishers.ofString(words.next()));
                default -> {
                    assertThat(word).startsWith("localhost:8080/");
                    request.uri(URI.create(word.replace("localhost:8080", "http://127.0.0.1:" + port)));
                }
            }
        }
        return request.build();
    }
}
