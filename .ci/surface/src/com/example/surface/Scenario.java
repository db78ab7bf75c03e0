package com.example.surface;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.ObjectMapper;
import io.colql.ColqlException;
import io.colql.sample.SampleApplication;
import io.colql.spring.ColTables;
import java.io.IOException;
import java.net.URI;
import java.net.http.HttpClient;
import java.net.http.HttpRequest;
import java.net.http.HttpResponse;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.function.BiConsumer;
import org.springframework.boot.SpringApplication;
import org.springframework.context.ApplicationContext;
import org.springframework.context.ConfigurableApplicationContext;
import org.springframework.util.FileSystemUtils;

/** Runs the sample with a source and a snapshot that each succeed and then fail, so that its answers say all they can. */
final class Scenario {
    private static final String[] REQUESTS = {
        "GET /orders?minAmount=500&maxAmount=505&sort=amount",
        "GET /orders/1",
        "GET /orders/0",
        "PATCH /orders/1 {\"paid\":true}",
        "GET /orders?limit=many",
        "GET /orders/revenue",
        "POST /orders/reprice",
        "GET /tables/towns/rows?where=people:gt:1",
        "POST /actuator/colql/orders {\"action\":\"rebuild\"}",
        "POST /actuator/colql/orders {\"action\":\"refresh\"}",
        "GET /actuator/colql",
        "GET /actuator/colql/orders",
        "GET /actuator/colql/towns",
        "GET /actuator/health/colql"
    };

    private Scenario() {}

    static ConfigurableApplicationContext start(Path folder) throws IOException {
        Path source = Files.writeString(folder.resolve("towns.csv"), "name,people\nAlta,21000\n");
        Path snapshot = Files.writeString(folder.resolve("towns.colql"), "not a snapshot");
        return SpringApplication.run(
                SampleApplication.class,
                "--scenario.folder=" + folder,
                "--server.port=0",
                "--server.shutdown=immediate",
                "--logging.level.root=error",
                "--logging.level.io.colql.snapshot=off",
                "--spring.jmx.enabled=true",
                "--management.endpoints.jmx.exposure.include=*",
                "--management.endpoint.health.show-details=always",
                "--sample.orders=20000",
                "--colql.indexing.mode=sync",
                "--colql.diagnostics.slow-query-threshold=1ns",
                "--colql.endpoint.actions=rebuild",
                "--colql.tables.towns.source.location=" + source.toUri(),
                "--colql.tables.towns.source.refresh=1h",
                "--colql.tables.towns.snapshot.path=" + snapshot);
    }

    /** Passes on each request, with its status, and its answer. */
    static void play(ApplicationContext app, BiConsumer<String, JsonNode> answers) throws Exception {
        ColTables tables = app.getBean(ColTables.class);
        tables.writeSnapshot("towns");
        FileSystemUtils.deleteRecursively(Path.of(app.getEnvironment().getRequiredProperty("scenario.folder")));
        tables.refresh("towns").exceptionally(shownInTheAnswers -> 0L).join();
        try {
            tables.writeSnapshot("towns");
        } catch (ColqlException shownInTheAnswers) {
            // The folder is gone.
        }

        String server = "http://127.0.0.1:" + app.getEnvironment().getRequiredProperty("local.server.port");
        HttpClient client = HttpClient.newHttpClient();
        for (String request : REQUESTS) {
            String[] words = request.split(" ");
            HttpResponse<String> response = client.send(
                    HttpRequest.newBuilder(URI.create(server + words[1]))
                            .header("Content-Type", "application/json")
                            .method(words[0], HttpRequest.BodyPublishers.ofString(words.length > 2 ? words[2] : ""))
                            .build(),
                    HttpResponse.BodyHandlers.ofString());
            answers.accept(request + " " + response.statusCode() + ":", new ObjectMapper().readTree(response.body()));
        }
    }
}
