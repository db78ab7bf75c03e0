package com.example.compat;

import static io.colql.Columns.col;
import static org.assertj.core.api.Assertions.assertThat;
import static org.mockito.Mockito.mock;
import static org.mockito.Mockito.when;

import io.colql.Condition;
import java.math.BigDecimal;
import java.util.List;
import org.junit.jupiter.api.Test;

class MockTest {
    interface Shelf {
        List<Book> find(Condition<Book> condition);
    }

    @Test
    void aMockMatchesAConditionThatWasBuiltAlike() {
        Book emma = Book.builder().id(3).price(BigDecimal.ONE).build().withTitle("Emma");
        Shelf shelf = mock(Shelf.class);
        when(shelf.find(col(Book::title).eq("Emma"))).thenReturn(List.of(emma));

        assertThat(shelf.find(col(Book::title).eq("Emma"))).containsExactly(emma);
        assertThat(shelf.find(col(Book::title).eq("Typhoon"))).isEmpty();
    }
}
