/** The {@code colql.*} properties, and what is said when they are wrong. */
@NullMarked
package io.colql.internal.spring.config;

import org.jspecify.annotations.NullMarked;
