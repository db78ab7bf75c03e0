package io.colql.sample.tables;

import io.colql.ColTable;
import io.colql.ColqlException;
import io.colql.ReadQuery;
import io.colql.sample.search.BadParameterException;
import io.colql.sample.search.Paging;
import io.colql.sample.search.SearchResult;
import io.colql.sample.search.Searches;
import io.colql.spring.ColTables;
import jakarta.validation.Valid;
import java.util.List;
import org.springframework.http.HttpStatus;
import org.springframework.util.MultiValueMap;
import org.springframework.web.bind.annotation.GetMapping;
import org.springframework.web.bind.annotation.PathVariable;
import org.springframework.web.bind.annotation.RequestParam;
import org.springframework.web.bind.annotation.RestController;
import org.springframework.web.server.ResponseStatusException;

/** Searches any table by name, such as one that {@code colql.tables} loads from a CSV file. */
@RestController
class TableController {
    private final ColTables tables;
    private final Searches searches;

    TableController(ColTables tables, Searches searches) {
        this.tables = tables;
        this.searches = searches;
    }

    /** Takes {@code where} from the map, because a {@code List} parameter would be split at its commas. */
    @GetMapping("/tables/{name}/rows")
    SearchResult<?> rows(
            @PathVariable String name, @RequestParam MultiValueMap<String, String> parameters, @Valid Paging paging) {
        ColTable<?> table = tables.find(name)
                .orElseThrow(() -> new ResponseStatusException(HttpStatus.NOT_FOUND, "There is no table " + name));
        return searches.run(paging.applyTo(narrow(table, parameters.getOrDefault("where", List.of()))));
    }

    private static <T> ReadQuery<T> narrow(ColTable<T> table, List<String> clauses) {
        ReadQuery<T> query = table.query();
        for (String clause : clauses) {
            try {
                query = query.where(WhereClause.parse(clause, table.schema()).condition());
            } catch (ColqlException refusal) {
                throw new BadParameterException("where", refusal);
            }
        }
        return query;
    }
}
