package io.colql.spring.pagila;

import io.colql.ColqlTable;
import io.colql.ColqlType;
import io.colql.PrimaryKey;
import io.colql.spring.Follows;
import java.math.BigDecimal;
import java.time.Instant;
import java.time.LocalDate;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** The records of all tables of the sample database Pagila. Each table has the name that it has there. */
public final class Pagila {
    private Pagila() {}

    public enum Rating {
        G,
        PG,
        PG_13,
        R,
        NC_17
    }

    @ColqlTable("actor")
    @Follows("public.actor")
    public record Actor(@PrimaryKey int actorId, String firstName, String lastName, Instant lastUpdate) {}

    @ColqlTable("country")
    @Follows("public.country")
    public record Country(@PrimaryKey int countryId, String country, Instant lastUpdate) {}

    @ColqlTable("city")
    @Follows("public.city")
    public record City(@PrimaryKey int cityId, String city, int countryId, Instant lastUpdate) {}

    @ColqlTable("address")
    @Follows("public.address")
    public record Address(
            @PrimaryKey int addressId,
            String address,
            @Nullable String address2,
            String district,
            int cityId,
            @Nullable String postalCode,
            String phone,
            Instant lastUpdate) {}

    @ColqlTable("category")
    @Follows("public.category")
    public record Category(@PrimaryKey int categoryId, String name, Instant lastUpdate) {}

    @ColqlTable("store")
    @Follows("public.store")
    public record Store(@PrimaryKey int storeId, int managerStaffId, int addressId, Instant lastUpdate) {}

    @ColqlTable("customer")
    @Follows("public.customer")
    public record Customer(
            @PrimaryKey int customerId,
            int storeId,
            String firstName,
            String lastName,
            @Nullable String email,
            int addressId,
            boolean activebool,
            LocalDate createDate,
            Instant lastUpdate) {}

    @ColqlTable("language")
    @Follows("public.language")
    public record Language(@PrimaryKey int languageId, String name, Instant lastUpdate) {}

    @ColqlTable("film")
    @Follows("public.film")
    public record Film(
            @PrimaryKey int filmId,
            String title,
            @Nullable String description,
            int releaseYear,
            int languageId,
            @Nullable Integer originalLanguageId,
            short rentalDuration,
            @ColqlType("decimal(2)") BigDecimal rentalRate,
            short length,
            @ColqlType("decimal(2)") BigDecimal replacementCost,
            Rating rating,
            Instant lastUpdate,
            List<String> specialFeatures,
            String fulltext) {}

    @ColqlTable("film_actor")
    @Follows("public.film_actor")
    public record FilmActor(
            @PrimaryKey int actorId, @PrimaryKey int filmId, Instant lastUpdate) {}

    @ColqlTable("film_category")
    @Follows("public.film_category")
    public record FilmCategory(
            @PrimaryKey int filmId, @PrimaryKey int categoryId, Instant lastUpdate) {}

    @ColqlTable("inventory")
    @Follows("public.inventory")
    public record Inventory(@PrimaryKey int inventoryId, int filmId, int storeId, Instant lastUpdate) {}

    @ColqlTable("staff")
    @Follows("public.staff")
    public record Staff(
            @PrimaryKey int staffId,
            String firstName,
            String lastName,
            int storeId,
            boolean active,
            Instant lastUpdate) {}

    @ColqlTable("rental")
    @Follows("public.rental")
    public record Rental(
            @PrimaryKey int rentalId,
            Instant rentalDate,
            int inventoryId,
            int customerId,
            @Nullable Instant returnDate,
            int staffId,
            Instant lastUpdate) {}

    @ColqlTable("payment")
    @Follows("public.payment")
    public record Payment(
            @PrimaryKey Instant paymentDate,
            @PrimaryKey int paymentId,
            int customerId,
            int staffId,
            int rentalId,
            @ColqlType("decimal(2)") BigDecimal amount) {}
}
