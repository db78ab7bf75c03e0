package com.example.compat;

import java.util.function.Supplier;
import java.util.stream.Stream;
import org.springframework.context.annotation.Bean;
import org.springframework.context.annotation.Configuration;

@Configuration(proxyBeanMethods = false)
class BookSource {
    @Bean
    Supplier<Stream<Book>> allBooks(BookRepository repository) {
        return () -> repository.streamAllBy().map(BookEntity::toBook);
    }
}
