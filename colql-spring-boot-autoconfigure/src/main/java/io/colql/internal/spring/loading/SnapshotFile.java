package io.colql.internal.spring.loading;

import java.io.BufferedInputStream;
import java.io.BufferedOutputStream;
import java.io.FileOutputStream;
import java.io.IOException;
import java.io.InputStream;
import java.io.OutputStream;
import java.nio.channels.FileChannel;
import java.nio.file.AccessDeniedException;
import java.nio.file.DirectoryStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardCopyOption;
import java.time.Instant;
import java.util.Objects;
import java.util.function.Consumer;
import java.util.regex.Pattern;

/** A file that is replaced whole or not at all, even if the process or the machine stops in the middle. */
final class SnapshotFile {
    private static final int BUFFER_BYTES = 1 << 16;

    private final Path path;
    private final Path folder;
    private final String name;

    private SnapshotFile(Path path) {
        this.path = path;
        this.folder = Objects.requireNonNull(path.getParent());
        this.name = String.valueOf(path.getFileName());
    }

    /** Makes sure now, and not at shutdown, that the file can be written, and removes what a killed writer left. */
    static SnapshotFile prepare(Path given) throws IOException {
        if (Files.isDirectory(given)) {
            throw new IOException(given + " is a directory");
        }
        SnapshotFile file = new SnapshotFile(target(given.toAbsolutePath()));
        if (!Files.isDirectory(file.folder)) {
            Files.createDirectories(file.folder);
        }
        if (!Files.isWritable(file.folder)) {
            throw new AccessDeniedException(file.folder.toString());
        }
        file.deleteTemporaryFiles();
        return file;
    }

    /** Renaming onto a link would replace the link, so it is followed, even to a file that is not there yet. */
    private static Path target(Path path) throws IOException {
        // A loop of links is neither known to exist nor known not to, and fails in toRealPath.
        if (!Files.notExists(path)) {
            return path.toRealPath();
        }
        return Files.isSymbolicLink(path)
                ? target(path.resolveSibling(Files.readSymbolicLink(path)))
                : path.normalize();
    }

    Instant lastModified() throws IOException {
        return Files.getLastModifiedTime(path).toInstant();
    }

    Path path() {
        return path;
    }

    boolean exists() {
        return !Files.notExists(path);
    }

    InputStream open() throws IOException {
        return new BufferedInputStream(Files.newInputStream(path), BUFFER_BYTES);
    }

    /** Writes a temporary file, forces it to the disk and renames it. Returns its size. */
    long replace(Consumer<OutputStream> content) throws IOException {
        Path temporary = Files.createTempFile(folder, name + ".", ".tmp");
        try {
            try (FileOutputStream file = new FileOutputStream(temporary.toFile())) {
                OutputStream out = new BufferedOutputStream(file, BUFFER_BYTES);
                content.accept(out);
                out.flush();
                file.getFD().sync();
            }
            long size = Files.size(temporary);
            Files.move(temporary, path, StandardCopyOption.ATOMIC_MOVE);
            syncFolder();
            return size;
        } finally {
            Files.deleteIfExists(temporary);
        }
    }

    /** Renames the file to a name that nothing will overwrite, and returns that. */
    Path setAside() throws IOException {
        Path kept = Files.createTempFile(folder, name + ".", ".unusable");
        return Files.move(path, kept, StandardCopyOption.ATOMIC_MOVE);
    }

    private void syncFolder() {
        try (FileChannel channel = FileChannel.open(folder)) {
            channel.force(true);
        } catch (IOException ignored) {
            // Windows cannot open a folder. Without this a crash may undo the rename, which leaves the older file.
        }
    }

    private void deleteTemporaryFiles() throws IOException {
        Pattern temporary = Pattern.compile(Pattern.quote(name) + "\\.\\d+\\.tmp");
        try (DirectoryStream<Path> files = Files.newDirectoryStream(folder)) {
            for (Path file : files) {
                if (temporary.matcher(String.valueOf(file.getFileName())).matches()) {
                    Files.deleteIfExists(file);
                }
            }
        }
    }
}
