/** The endpoint, health and meters. Only this package needs the actuator or Micrometer. */
@NullMarked
package io.colql.internal.spring.actuator;

import org.jspecify.annotations.NullMarked;
