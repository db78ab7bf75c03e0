package com.example.compat;

import io.colql.ColTable;
import io.colql.ColqlTable;
import io.colql.Row;
import io.colql.Schema;
import io.colql.SortedIndex;
import io.colql.UniqueIndex;
import io.colql.spring.ColTableFactory;
import org.springframework.boot.SpringApplication;
import org.springframework.boot.autoconfigure.SpringBootApplication;
import org.springframework.context.ConfigurableApplicationContext;
import org.springframework.context.annotation.Bean;
import org.springframework.scheduling.annotation.EnableAsync;

/** Declares tables in all three ways, checks them, and exits with a failure if a check does not hold. */
@EnableAsync
@SpringBootApplication
public class CompatApplication {
    @ColqlTable("orders")
    public record Order(@UniqueIndex long id, @SortedIndex double amount) {}

    @ColqlTable("customers")
    public record Customer(@UniqueIndex int id, String fullName) {}

    public static void main(String[] arguments) throws Exception {
        try (ConfigurableApplicationContext context = SpringApplication.run(CompatApplication.class, arguments)) {
            context.getBean(Checks.class).run();
        }
    }

    @Bean
    ColTable<Row> visits(ColTableFactory factory) {
        return factory.create("visits", Schema.builder().column("run", "string").build());
    }
}
