package com.example.compat;

import jakarta.persistence.Column;
import jakarta.persistence.Entity;
import jakarta.persistence.Id;
import java.math.BigDecimal;
import java.time.Instant;
import java.util.Set;

@Entity
public class BookEntity {
    @Id
    long id;

    @Column(length = 20)
    String title;

    BigDecimal price;
    Set<String> tags;
    Instant published;

    Book toBook() {
        return new Book(id, title, price, tags, published);
    }
}
