package com.example;

/** A Java record, whose accessors Kotlin takes for functions. */
public record Parcel(long id, double weight, String label) {
    public double pounds() {
        return weight * 2.2;
    }
}
