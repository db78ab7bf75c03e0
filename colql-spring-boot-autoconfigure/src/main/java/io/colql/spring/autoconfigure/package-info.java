/** The starter's auto-configuration. */
@NullMarked
package io.colql.spring.autoconfigure;

import org.jspecify.annotations.NullMarked;
