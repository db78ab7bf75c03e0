package io.colql.internal.spring.web;

import io.colql.ColTable;
import io.colql.Row;
import org.junit.jupiter.api.Test;
import org.springframework.http.MediaType;
import org.springframework.test.web.reactive.server.WebTestClient;
import org.springframework.web.bind.annotation.PostMapping;
import org.springframework.web.bind.annotation.RequestBody;
import org.springframework.web.bind.annotation.RestController;

/** On WebFlux. The outside application of {@code .ci/compat} covers Spring MVC. */
class BadRequestAdviceTest {
    record Note(int id) {}

    @RestController
    static class Notes {
        @PostMapping("/")
        Row parse(@RequestBody String json) {
            return ColTable.of(Note.class).parseJson(json);
        }
    }

    @Test
    void aBadBodyGetsAProblemDetailThatNamesTheColumn() {
        WebTestClient client = WebTestClient.bindToController(new Notes())
                .controllerAdvice(new BadRequestAdvice())
                .build();

        client.post()
                .uri("/")
                .bodyValue("{\"di\": 1}")
                .exchange()
                .expectHeader()
                .contentType(MediaType.APPLICATION_PROBLEM_JSON)
                .expectBody()
                .json("{\"status\": 400, \"code\": \"INVALID_COLUMN\", \"column\": \"di\"}");
    }
}
