/** A bridge to Spring Data's paging types. It needs {@code spring-data-commons}, and registers no repositories. */
@NullMarked
package io.colql.spring.data;

import org.jspecify.annotations.NullMarked;
