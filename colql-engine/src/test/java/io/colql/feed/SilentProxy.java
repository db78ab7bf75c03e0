package io.colql.feed;

import java.io.IOException;
import java.io.InputStream;
import java.io.OutputStream;
import java.io.UncheckedIOException;
import java.net.InetAddress;
import java.net.ServerSocket;
import java.net.Socket;
import java.nio.charset.StandardCharsets;
import java.util.List;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.concurrent.atomic.AtomicReference;

/** Stands on loopback before the test's server, and can go silent without closing a connection, as a lost network does. */
final class SilentProxy implements AutoCloseable {
    private final ServerSocket server = new ServerSocket(0, 50, InetAddress.getLoopbackAddress());
    private final List<Socket> sockets = new CopyOnWriteArrayList<>();
    private final AtomicReference<String> trigger = new AtomicReference<>();
    private volatile boolean paused;

    SilentProxy(int port) throws IOException {
        start(() -> {
            while (true) {
                Socket client = server.accept();
                Socket target = new Socket(InetAddress.getLoopbackAddress(), port);
                sockets.addAll(List.of(client, target));
                AtomicBoolean lost = new AtomicBoolean();
                start(() -> pass(client, target, lost));
                start(() -> pass(target, client, lost));
            }
        });
    }

    int port() {
        return server.getLocalPort();
    }

    /** Holds up all connections, or lets them go on. */
    void pause(boolean pauses) {
        paused = pauses;
    }

    /** Loses for good the next connection that carries a text. */
    void loseAt(String text) {
        trigger.set(text);
    }

    boolean hasLost() {
        return trigger.get() == null;
    }

    private void pass(Socket from, Socket to, AtomicBoolean lost) throws IOException {
        try (from;
                to) {
            to.setTcpNoDelay(true);
            InputStream in = from.getInputStream();
            OutputStream out = to.getOutputStream();
            byte[] bytes = new byte[1 << 16];
            for (int count = in.read(bytes); count >= 0; count = in.read(bytes)) {
                String text = trigger.get();
                if (text != null && new String(bytes, 0, count, StandardCharsets.ISO_8859_1).contains(text)) {
                    lost.set(true);
                    trigger.set(null);
                }
                Await.until(() -> !paused);
                if (!lost.get()) {
                    out.write(bytes, 0, count);
                }
            }
        }
    }

    private interface Work {
        void run() throws IOException;
    }

    private static void start(Work work) {
        Thread thread = new Thread(() -> {
            try {
                work.run();
            } catch (IOException closed) {
                // Either side has gone, which ends the other too.
            }
        });
        thread.setDaemon(true);
        thread.start();
    }

    @Override
    public void close() {
        try {
            paused = false;
            server.close();
            for (Socket socket : sockets) {
                socket.close();
            }
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }
}
