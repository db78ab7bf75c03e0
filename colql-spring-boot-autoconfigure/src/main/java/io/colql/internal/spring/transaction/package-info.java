/** Ties writes and loads to Spring's transactions. Only this package touches spring-tx and JPA, which are optional. */
@NullMarked
package io.colql.internal.spring.transaction;

import org.jspecify.annotations.NullMarked;
