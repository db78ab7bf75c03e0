package com.example.compat;

import jakarta.persistence.Entity;
import jakarta.persistence.Id;

/** Hibernate makes its table, which the deferred data.sql then fills. */
@Entity
public class Product {
    @Id
    int id;

    String name;
}
