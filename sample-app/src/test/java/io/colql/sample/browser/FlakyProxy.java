package io.colql.sample.browser;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.sun.net.httpserver.HttpExchange;
import com.sun.net.httpserver.HttpServer;
import io.colql.sample.Api;
import java.io.IOException;
import java.io.InputStream;
import java.net.InetAddress;
import java.net.InetSocketAddress;
import java.net.URI;
import java.net.http.HttpClient;
import java.net.http.HttpRequest;
import java.net.http.HttpRequest.BodyPublishers;
import java.net.http.HttpResponse;
import java.net.http.HttpResponse.BodyHandlers;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;

/** A reverse proxy that serves the service under a prefix, streams included, and fails when it is told to. */
final class FlakyProxy implements AutoCloseable {
    private static final String PREFIX = "/shop";

    enum Fault {
        NONE,
        /** Connections stay open, and nothing comes through them. */
        HANG,
        /** Streams are cut, and requests get a 502 in HTML. */
        BAD_GATEWAY,
        /** Streams are cut, and requests get a 200 in HTML. */
        SIGN_IN_PAGE
    }

    private final HttpClient client =
            HttpClient.newBuilder().version(HttpClient.Version.HTTP_1_1).build();
    private final ExecutorService threads = Executors.newCachedThreadPool();
    private final HttpServer server = HttpServer.create(new InetSocketAddress(InetAddress.getLoopbackAddress(), 0), 0);
    private final Api service;
    private Fault fault = Fault.NONE;

    FlakyProxy(Api service) throws IOException {
        this.service = service;
        server.createContext(PREFIX, this::handle);
        server.setExecutor(threads);
        server.start();
    }

    String url(String path) {
        return new Api(server.getAddress().getPort()).url(PREFIX + path);
    }

    synchronized void fail(Fault next) {
        fault = next;
        notifyAll();
    }

    void mend() {
        fail(Fault.NONE);
    }

    private synchronized Fault afterAnyHang() throws InterruptedException {
        while (fault == Fault.HANG) {
            wait();
        }
        return fault;
    }

    private void handle(HttpExchange exchange) throws IOException {
        try (exchange) {
            Fault present = afterAnyHang();
            if (present == Fault.NONE) {
                forward(exchange);
            } else {
                exchange.getResponseHeaders().set("Content-Type", "text/html");
                exchange.sendResponseHeaders(present == Fault.BAD_GATEWAY ? 502 : 200, 0);
                exchange.getResponseBody().write("<html><h1>Sorry</h1></html>".getBytes(UTF_8));
            }
        } catch (InterruptedException closing) {
            Thread.currentThread().interrupt();
        }
    }

    private void forward(HttpExchange exchange) throws IOException, InterruptedException {
        String path = exchange.getRequestURI().toString().substring(PREFIX.length());
        HttpRequest request = HttpRequest.newBuilder(URI.create(service.url(path)))
                .method(
                        exchange.getRequestMethod(),
                        BodyPublishers.ofByteArray(exchange.getRequestBody().readAllBytes()))
                .header("Accept", exchange.getRequestHeaders().getFirst("Accept"))
                .header("Content-Type", "application/json")
                .build();
        HttpResponse<InputStream> response = client.send(request, BodyHandlers.ofInputStream());
        String type = response.headers().firstValue("Content-Type").orElse("");
        exchange.getResponseHeaders().set("Content-Type", type);
        exchange.sendResponseHeaders(response.statusCode(), response.statusCode() == 204 ? -1 : 0);
        try (InputStream body = response.body()) {
            byte[] buffer = new byte[8192];
            for (int length = body.read(buffer); length >= 0; length = body.read(buffer)) {
                if (afterAnyHang() != Fault.NONE && type.equals("text/event-stream")) {
                    return;
                }
                exchange.getResponseBody().write(buffer, 0, length);
                exchange.getResponseBody().flush();
            }
        }
    }

    @Override
    public void close() {
        threads.shutdownNow();
        server.stop(0);
    }
}
