package io.colql.spring.shop;

import org.springframework.stereotype.Service;

/** A component for a test slice to leave out. */
@Service
public class Checkout {}
