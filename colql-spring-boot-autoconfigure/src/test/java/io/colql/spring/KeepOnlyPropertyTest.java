package io.colql.spring;

import static io.colql.spring.Contexts.BARE;
import static io.colql.spring.Contexts.failureReport;
import static io.colql.spring.Contexts.table;
import static org.assertj.core.api.Assertions.assertThat;

import io.colql.ColTable;
import io.colql.ColumnType;
import io.colql.PrimaryKey;
import io.colql.UnknownValue;
import java.time.LocalDate;
import java.util.Currency;
import java.util.List;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.springframework.boot.test.context.runner.ApplicationContextRunner;
import org.springframework.context.annotation.Bean;

class KeepOnlyPropertyTest {
    enum Kind {
        BLU_RAY,
        @UnknownValue
        OTHER
    }

    record Price(double amount, Currency currency) {}

    record Rental(@PrimaryKey int id, int storeId, Kind kind, LocalDate day, Price price) {}

    static class Rentals {
        @Bean
        ColTable<Rental> rentals(ColTableFactory factory) {
            return factory.create(
                    "rentals",
                    Rental.class,
                    builder -> builder.converter(
                            Currency.class, ColumnType.STRING, Currency::getCurrencyCode, Currency::getInstance));
        }
    }

    private static ApplicationContextRunner keepingOnly(String settings) {
        return BARE.withUserConfiguration(Rentals.class)
                .withPropertyValues(settings.replaceAll("(^|;)", "$1colql.tables.rentals.keep-only.")
                        .split(";"));
    }

    private static Rental rental(int id, Kind kind, String currency) {
        return new Rental(id, id, kind, LocalDate.of(2024, 5, id), new Price(1, Currency.getInstance(currency)));
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', textBlock = """
            storeId[0]=1;storeId[1]=2  | [1, 2]
            store-id=1, 3;kind=blu ray | [1]
            day=2024-05-03             | [3]
            price.currency=USD         | [2]
            """)
    void valuesAreReadAsASourcesAre(String settings, String kept) {
        keepingOnly(settings).run(context -> {
            ColTable<Rental> rentals = table(context, Rental.class);
            rentals.insertMany(List.of(
                    rental(1, Kind.BLU_RAY, "EUR"), rental(2, Kind.BLU_RAY, "USD"), rental(3, Kind.OTHER, "EUR")));
            assertThat(rentals.query().stream().map(Rental::id).toList()).hasToString(kept);
        });
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', textBlock = """
            shop=1      | expected one of the columns
            storeId=one | "one"
            storeId=    | at least one value
            kind=blu    | BLU_RAY, OTHER
            """)
    void aMistakeNamesItsKey(String setting, String problem) {
        keepingOnly(setting)
                .run(context -> assertThat(failureReport(context))
                        .contains(problem, "colql.tables.rentals.keep-only." + setting.replaceFirst("=.*", "")));
    }
}
