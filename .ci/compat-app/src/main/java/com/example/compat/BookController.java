package com.example.compat;

import static io.colql.Columns.col;

import io.colql.ColTable;
import io.colql.ReadQuery;
import io.colql.Row;
import io.colql.spring.ColTables;
import io.colql.spring.data.ColqlPages;
import java.util.List;
import java.util.Map;
import org.springframework.beans.DirectFieldAccessor;
import org.springframework.beans.factory.annotation.Autowired;
import org.springframework.data.domain.Page;
import org.springframework.data.domain.Pageable;
import org.springframework.data.web.PagedModel;
import org.springframework.transaction.annotation.Transactional;
import org.springframework.web.bind.annotation.GetMapping;
import org.springframework.web.bind.annotation.PatchMapping;
import org.springframework.web.bind.annotation.PathVariable;
import org.springframework.web.bind.annotation.RequestBody;
import org.springframework.web.bind.annotation.RequestParam;
import org.springframework.web.bind.annotation.RestController;

/** The manual's page on Spring quotes this. */
@RestController
public class BookController {
    @Autowired
    ColTable<Book> books;

    @Autowired
    ColTables tables;

    @Autowired
    BookRepository repository;

    public record Found(PagedModel<Book> books, Map<?, Long> tags) {}

    @GetMapping("/books")
    public Found search(@RequestParam(defaultValue = "") List<String> tag, Pageable pageable) {
        ReadQuery<Book> matches = books.snapshot().where(col(Book::tags).hasAll(tag));
        Page<Book> page = ColqlPages.page(matches, pageable);
        return new Found(new PagedModel<>(page), matches.countBy(col(Book::tags).elements()));
    }

    @Transactional
    @PatchMapping("/books/{id}")
    public void update(@PathVariable long id, @RequestBody String json) {
        Row changes = books.parseJson(json, col(Book::title), col(Book::price), col(Book::published));
        BookEntity entity = repository.findById(id).orElseThrow();
        new DirectFieldAccessor(entity).setPropertyValues(changes);
        tables.afterCommit(books, tx -> tx.upsert(entity.toBook()));
    }

    @GetMapping("/books/reports")
    public List<Object> reports() {
        return List.of(
                books.query().groupBy(col(Book::published)).list(),
                books.query().countBy(col(Book::published)),
                books.schema(),
                books.diagnostics());
    }
}
