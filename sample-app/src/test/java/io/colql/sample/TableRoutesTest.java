package io.colql.sample;

import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class TableRoutesTest extends RoutesTest {
    @ParameterizedTest
    @CsvSource(delimiter = '|', textBlock = """
            seats:eq:80                                | [2]
            seats:ne:80                                | [1, 4]
            seats:gt:120                               | [4]
            seats:gte:120                              | [1, 4]
            seats:lt:120                               | [2]
            seats:lte:120                              | [1, 2]
            seats:between:80,120                       | [1, 2]
            seats:in:80,250                            | [2, 4]
            seats:in:                                  | []
            seats:notIn:80,250                         | [1]
            seats:isNull                               | [3]
            seats:isNotNull:                           | [1, 2, 4]
            rating:eq:0.7                              | [2]
            online:eq:true                             | [1, 3]
            day:gt:2025-03-01                          | [3, 4]
            starts:lt:2025-03-01T12:00:00+01:00        | [1]
            title:eq:Columns: a primer                 | [1]
            title:eq:Scan, then sort                   | [2]
            title:in:Scan\\, then sort,Heaps           | [2, 4]
            title:startsWith:col                       | [3]
            title:endsWith:er                          | [1, 3]
            title:contains:then                        | [2]
            title:eqIgnoreCase:HEAPS                   | [4]
            title:startsWithIgnoreCase:COL             | [1, 3]
            title:endsWithIgnoreCase:SORT              | [2]
            title:containsIgnoreCase:N                 | [1, 2, 3]
            """)
    void eachOperatorMeansWhatItsMethodDoes(String clause, String ids) {
        assertThat(Api.ids(api.get(Api.rowsPath("talks", clause)))).hasToString(ids);
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', textBlock = """
            quantity:lt:300                   | 5000
            quantity:eq:1.5                   | 0
            id:lt:2.5                         | 2
            id:lt:1e999999999                 | 5000
            id:gt:1e-999999999                | 5000
            amount:lt:1e400                   | 5000
            placedAt:lt:9999-01-01T00:00:00Z  | 5000
            placedAt:lt:1000-01-01T00:00:00Z  | 0
            """)
    void aBoundThatTheColumnCannotHoldIsAnswered(String clause, int total) {
        assertThat(api.get(Api.rowsPath("orders", clause)).get("total").asInt()).isEqualTo(total);
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', textBlock = """
            tags:has:hot                         | [1]
            tags:hasAny:hot,food                 | [1, 2]
            tags:hasAll:hot,food                 | [1]
            tags:isEmpty                         | [3]
            tags:eq:hot,food                     | [1]
            floors:has:2                         | [1, 2]
            floors:has:300                       | []
            opens:lt:12:00                       | [1]
            wait:between:PT1M,P999999D           | [1, 2]
            checked:eq:2025-03-01T09:00Z         | [1]
            checked:lt:9999-01-01T00:00Z         | [1, 2]
            """)
    void collectionsTimesOfDayAndDurationsAreSearched(String clause, String ids) {
        assertThat(Api.ids(api.get(Api.rowsPath("stalls", clause)))).hasToString(ids);
    }

    @Test
    void theyAreShownAsJsonAndACollectionHasNoOrder() {
        assertThat(api.get(Api.rowsPath("stalls", "id:eq:1")).at("/rows/0")).hasToString("""
                {"id":1,"tags":["food","hot"],"floors":[1,2],"opens":"09:30:00","wait":"PT5M",\
                "checked":"2025-03-01T10:00:00+01:00"}""");
        api.send("GET", Api.rowsPath("stalls") + "sort=tags").expectProblemWith(400, "sort", "tags");
        api.send("GET", Api.rowsPath("stalls", "id:has:1")).expectProblemWith(400, "where", "id");
    }

    @Test
    void clausesCombineAndTheTotalIgnoresTheWindow() {
        JsonNode result = api.get(Api.rowsPath("talks", "rating:gt:1", "id:lte:4") + "&sort=-rating&offset=1&limit=1");

        assertThat(result.get("total").asInt()).isEqualTo(3);
        assertThat(result.at("/rows/0/title").asText()).isEqualTo("Columns: a primer");
        assertThat(result.at("/rows/0/starts").asText()).isEqualTo("2025-03-01T09:30:00Z");
        assertThat(result.get("rows")).hasSize(1);
        assertThat(result.at("/plan/scanType").asText()).isEqualTo("FULL");
    }

    @Test
    void aRecordTableAnswersAsItsTypedRouteDoes() {
        JsonNode named = api.get(Api.rowsPath("orders", "status:eq:PAID", "amount:gte:99.99") + "&sort=-amount");

        assertThat(named.get("rows"))
                .hasSize(20)
                .isEqualTo(api.get("/orders?status=PAID&minAmount=99.99&sort=-amount")
                        .get("rows"));
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', textBlock = """
            amount                 | column:operator:value
            amuont:eq:1            | amount
            amount:near:1          | near
            amount:eq              | needs a value
            amount:eq:lots         | lots
            amount:between:1       | two values
            amount:isNull:1        | no value
            amount:contains:1      | amount
            status:eq:LOST         | SHIPPED
            paid:eq:perhaps        | paid
            placedAt:gt:yesterday  | yesterday
            """)
    void aBadClauseIsExplained(String clause, String explanation) {
        api.send("GET", Api.rowsPath("orders", clause)).expectProblemWith(400, "where", explanation);
    }

    @Test
    void anOversizedLimitIsRefused() {
        api.send("GET", "/tables/orders/rows?limit=1001").expectProblemWith(400, "limit", "1000");
    }

    @Test
    void anUnknownTableIsNotFound() {
        assertThat(api.send("GET", "/tables/nothing/rows")
                        .expect(404)
                        .get("detail")
                        .asText())
                .contains("nothing");
    }
}
