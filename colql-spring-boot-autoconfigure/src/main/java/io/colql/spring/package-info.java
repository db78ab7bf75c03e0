/**
 * ColQL in a Spring Boot application.
 *
 * <p>A table becomes a bean in three ways: a {@link io.colql.ColqlTable} record in the application's packages, a {@code
 * colql.tables.<name>} entry with columns or a source, or a {@code @Bean} made with the {@link
 * io.colql.spring.ColTableFactory}. Each gets the rebuild executor, its properties, diagnostics and meters.
 */
@NullMarked
package io.colql.spring;

import org.jspecify.annotations.NullMarked;
