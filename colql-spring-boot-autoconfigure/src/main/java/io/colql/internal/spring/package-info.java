/** The beans of tables and executors. Nothing under {@code io.colql.internal} is API. */
@NullMarked
package io.colql.internal.spring;

import org.jspecify.annotations.NullMarked;
