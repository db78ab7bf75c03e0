package io.colql.spring.deployed;

import java.util.List;
import java.util.stream.Stream;
import org.springframework.boot.WebApplicationType;
import org.springframework.boot.actuate.autoconfigure.security.servlet.EndpointRequest;
import org.springframework.boot.autoconfigure.EnableAutoConfiguration;
import org.springframework.boot.autoconfigure.jdbc.DataSourceAutoConfiguration;
import org.springframework.boot.builder.SpringApplicationBuilder;
import org.springframework.boot.web.embedded.netty.NettyReactiveWebServerFactory;
import org.springframework.context.annotation.Bean;
import org.springframework.security.config.Customizer;
import org.springframework.security.config.annotation.web.builders.HttpSecurity;
import org.springframework.security.config.web.server.ServerHttpSecurity;
import org.springframework.security.core.userdetails.MapReactiveUserDetailsService;
import org.springframework.security.core.userdetails.User;
import org.springframework.security.core.userdetails.UserDetails;
import org.springframework.security.crypto.password.PasswordEncoder;
import org.springframework.security.provisioning.InMemoryUserDetailsManager;
import org.springframework.security.web.SecurityFilterChain;
import org.springframework.security.web.server.SecurityWebFilterChain;

/** One application on Tomcat and on Netty. Its endpoints admit the user {@code OPS} alone, by a form or HTTP Basic. */
final class Applications {
    static final String PASSWORD = "word";

    private Applications() {}

    static SpringApplicationBuilder mvc() {
        return of(Mvc.class).web(WebApplicationType.SERVLET);
    }

    static SpringApplicationBuilder webFlux() {
        return of(WebFlux.class).web(WebApplicationType.REACTIVE);
    }

    private static SpringApplicationBuilder of(Class<?> stack) {
        return new SpringApplicationBuilder(stack)
                .properties(
                        "server.address=127.0.0.1",
                        "server.port=0",
                        "server.shutdown=immediate",
                        "server.forward-headers-strategy=framework",
                        "spring.main.banner-mode=off",
                        "spring.reactor.netty.shutdown-quiet-period=0",
                        "management.endpoints.web.exposure.include=colql,colqlui",
                        "colql.endpoint.actions=refresh",
                        "colql.tables.flights.source.location=classpath:flights.csv");
    }

    private static List<UserDetails> accounts() {
        return Stream.of("OPS", "GUEST")
                .map(role ->
                        User.withUsername(role).password(PASSWORD).roles(role).build())
                .toList();
    }

    @EnableAutoConfiguration(exclude = DataSourceAutoConfiguration.class)
    static class Base {
        /** Hashing would take a tenth of a second for each request. */
        @Bean
        @SuppressWarnings("deprecation")
        PasswordEncoder plainPasswords() {
            return org.springframework.security.crypto.password.NoOpPasswordEncoder.getInstance();
        }
    }

    static class Mvc extends Base {
        @Bean
        SecurityFilterChain operatorsOnly(HttpSecurity http) throws Exception {
            return http.authorizeHttpRequests(
                            requests -> requests.requestMatchers(EndpointRequest.to("colql", "colqlui"))
                                    .hasRole("OPS")
                                    .anyRequest()
                                    .permitAll())
                    .formLogin(Customizer.withDefaults())
                    .httpBasic(Customizer.withDefaults())
                    .csrf(csrf -> csrf.disable())
                    .build();
        }

        @Bean
        InMemoryUserDetailsManager users() {
            return new InMemoryUserDetailsManager(accounts());
        }
    }

    static class WebFlux extends Base {
        /** Boot would take Tomcat, which is on the class path too. */
        @Bean
        NettyReactiveWebServerFactory netty() {
            return new NettyReactiveWebServerFactory();
        }

        @Bean
        SecurityWebFilterChain operatorsOnly(ServerHttpSecurity http) {
            var endpoints = org.springframework.boot.actuate.autoconfigure.security.reactive.EndpointRequest.to(
                    "colql", "colqlui");
            return http.authorizeExchange(exchanges -> exchanges
                            .matchers(endpoints)
                            .hasRole("OPS")
                            .anyExchange()
                            .permitAll())
                    .formLogin(Customizer.withDefaults())
                    .httpBasic(Customizer.withDefaults())
                    .csrf(csrf -> csrf.disable())
                    .build();
        }

        @Bean
        MapReactiveUserDetailsService users() {
            return new MapReactiveUserDetailsService(accounts());
        }
    }
}
