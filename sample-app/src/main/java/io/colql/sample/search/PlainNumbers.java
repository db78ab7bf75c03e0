package io.colql.sample.search;

import java.beans.PropertyEditorSupport;
import java.math.BigDecimal;
import java.util.function.Function;
import org.springframework.web.bind.WebDataBinder;
import org.springframework.web.bind.annotation.ControllerAdvice;
import org.springframework.web.bind.annotation.InitBinder;

/** Reads numbers in parameters as decimal digits only. Spring would take "#12" for 18, and "1 2" for 12. */
@ControllerAdvice
class PlainNumbers {
    @InitBinder
    void register(WebDataBinder binder) {
        binder.registerCustomEditor(Long.class, editor(Long::valueOf));
        binder.registerCustomEditor(long.class, editor(Long::valueOf));
        binder.registerCustomEditor(BigDecimal.class, editor(BigDecimal::new));
    }

    private static PropertyEditorSupport editor(Function<String, Number> parser) {
        return new PropertyEditorSupport() {
            @Override
            public void setAsText(String text) {
                setValue(text.isBlank() ? null : parser.apply(text.strip()));
            }
        };
    }
}
