package io.colql.spring;

import java.io.IOException;
import java.io.InputStream;
import java.io.UncheckedIOException;
import java.net.URI;
import java.nio.charset.StandardCharsets;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.function.Supplier;
import org.springframework.boot.SpringApplication;
import org.springframework.boot.autoconfigure.ImportAutoConfiguration;
import org.springframework.boot.autoconfigure.http.HttpMessageConvertersAutoConfiguration;
import org.springframework.boot.autoconfigure.jackson.JacksonAutoConfiguration;
import org.springframework.boot.autoconfigure.web.servlet.DispatcherServletAutoConfiguration;
import org.springframework.boot.autoconfigure.web.servlet.ServletWebServerFactoryAutoConfiguration;
import org.springframework.boot.autoconfigure.web.servlet.WebMvcAutoConfiguration;
import org.springframework.web.bind.annotation.GetMapping;
import org.springframework.web.bind.annotation.PathVariable;
import org.springframework.web.bind.annotation.RestController;

/**
 * Times a {@link HelpDesk}'s calls in Java, and over HTTP as JSON on loopback, each beside streams over lists. It fails if the
 * two send different JSON. The arguments are the numbers of tickets.
 */
@RestController
@ImportAutoConfiguration({
    ServletWebServerFactoryAutoConfiguration.class,
    DispatcherServletAutoConfiguration.class,
    WebMvcAutoConfiguration.class,
    JacksonAutoConfiguration.class,
    HttpMessageConvertersAutoConfiguration.class
})
public class InterfacesBenchmark {
    private static final long PACE_NANOS = Long.getLong("pace", 1000) * 1_000_000;

    private volatile List<HelpDesk.Call> calls = List.of();

    @GetMapping("/{call}/{side}")
    Object answer(@PathVariable("call") int call, @PathVariable("side") String side) {
        return (side.equals("colql") ? calls.get(call).colql() : calls.get(call).streams()).get();
    }

    public static void main(String[] arguments) {
        SpringApplication application = new SpringApplication(InterfacesBenchmark.class);
        application.setDefaultProperties(Map.of(
                "server.address", "127.0.0.1",
                "server.port", 0,
                "spring.main.banner-mode", "off",
                "logging.level.root", "warn"));
        try (var context = application.run()) {
            String server = "http://127.0.0.1:" + context.getEnvironment().getProperty("local.server.port");
            for (String tickets : arguments) {
                System.out.printf(
                        "%-22s %10s %10s %10s %10s%n", tickets + " rows, us", "Java", "streams", "HTTP", "streams");
                context.getBean(InterfacesBenchmark.class).time(new HelpDesk(Integer.parseInt(tickets)), server);
            }
        }
    }

    private void time(HelpDesk desk, String server) {
        calls = desk.calls();
        for (int i = 0; i < calls.size(); i++) {
            HelpDesk.Call call = calls.get(i);
            if (!call.name().matches(System.getProperty("calls", ".*"))) {
                continue;
            }
            Supplier<String> ours = fetcher(server + "/" + i + "/colql");
            Supplier<String> theirs = fetcher(server + "/" + i + "/streams");
            if (!ours.get().equals(theirs.get())) {
                throw new IllegalStateException(call.name() + " differs: " + ours.get() + " and " + theirs.get());
            }
            System.out.printf(
                    "%-22s %10.1f %10.1f %10.1f %10.1f%n",
                    call.name(), micros(call.colql()), micros(call.streams()), micros(ours), micros(theirs));
        }
    }

    private static Supplier<String> fetcher(String url) {
        return () -> {
            try (InputStream body = URI.create(url).toURL().openStream()) {
                return new String(body.readAllBytes(), StandardCharsets.UTF_8);
            } catch (IOException e) {
                throw new UncheckedIOException(e);
            }
        };
    }

    /** Returns the median of the later half of some rounds, since the earlier ones warm it up. */
    private static double micros(Supplier<?> call) {
        double[] rounds = new double[10];
        int done = 0;
        for (long end = System.nanoTime() + 2 * PACE_NANOS; done < rounds.length && System.nanoTime() < end; done++) {
            long start = System.nanoTime();
            int count = 0;
            for (; System.nanoTime() - start < PACE_NANOS / rounds.length; count++) {
                Objects.requireNonNull(call.get());
            }
            rounds[done] = (double) (System.nanoTime() - start) / 1e3 / count;
        }
        Arrays.sort(rounds, done / 2, done);
        return rounds[done * 3 / 4];
    }
}
