package com.example.compat;

import java.util.stream.Stream;
import org.springframework.data.jpa.repository.JpaRepository;

public interface BookRepository extends JpaRepository<BookEntity, Long> {
    Stream<BookEntity> streamAllBy();
}
