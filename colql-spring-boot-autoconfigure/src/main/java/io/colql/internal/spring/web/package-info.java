/** How an application's own controllers answer ColQL's refusals. */
@NullMarked
package io.colql.internal.spring.web;

import org.jspecify.annotations.NullMarked;
