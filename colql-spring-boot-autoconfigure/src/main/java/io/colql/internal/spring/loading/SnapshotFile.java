package io.colql.internal.spring.loading;

import java.io.BufferedInputStream;
import java.io.BufferedOutputStream;
import java.io.FileOutputStream;
import java.io.IOException;
import java.io.InputStream;
import java.io.OutputStream;
import java.nio.channels.AsynchronousFileChannel;
import java.nio.charset.StandardCharsets;
import java.nio.file.DirectoryStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardCopyOption;
import java.time.Instant;
import java.util.ArrayList;
import java.util.List;
import java.util.Objects;
import java.util.function.Consumer;
import java.util.regex.Pattern;

/** A file that is replaced whole or not at all, even if the process or the machine stops in the middle. */
final class SnapshotFile {
    private static final int BUFFER_BYTES = 1 << 16;
    private static final Path MOUNTS = Path.of("/proc/self/mountinfo");
    private static final int MOUNT_POINT_FIELD = 4;

    private final Path path;
    private final Path folder;
    private final String name;
    /** The folder, and those above it that gained an entry when it was created. */
    private final List<Path> foldersToSync = new ArrayList<>();

    private SnapshotFile(Path path) {
        this.path = path;
        this.folder = Objects.requireNonNull(path.getParent());
        this.name = String.valueOf(path.getFileName());
        for (Path next = folder; next != null; next = Files.isDirectory(next) ? null : next.getParent()) {
            foldersToSync.add(next);
        }
    }

    /** Makes sure now, and not at shutdown, that the file can be written, and removes what a killed writer left. */
    static SnapshotFile prepare(Path given) throws IOException {
        if (Files.isDirectory(given)) {
            throw new IOException(given + " is a directory");
        }
        SnapshotFile file = new SnapshotFile(target(given.toAbsolutePath()));
        file.requireReplaceable();
        if (!Files.isDirectory(file.folder)) {
            Files.createDirectories(file.folder);
        }
        file.deleteTemporaryFiles();
        Files.delete(file.createTemporaryFile());
        return file;
    }

    private void requireReplaceable() throws IOException {
        if (Files.exists(path) && !Files.isRegularFile(path)) {
            throw new IOException(path + " is not a regular file");
        }
        if (isMountPoint(path)) {
            throw new IOException(path + " is mounted as a single file, which cannot be replaced; mount its folder");
        }
    }

    /** Asks Linux, since a file that is mounted from the folder's own disk looks like any other. See proc(5). */
    private static boolean isMountPoint(Path path) throws IOException {
        if (!Files.isReadable(MOUNTS)) {
            return false;
        }
        String escaped = path.toString()
                .replace("\\", "\\134")
                .replace(" ", "\\040")
                .replace("\t", "\\011")
                .replace("\n", "\\012");
        return new String(Files.readAllBytes(MOUNTS), StandardCharsets.UTF_8)
                .lines()
                .anyMatch(mount -> mount.split(" ", -1)[MOUNT_POINT_FIELD].equals(escaped));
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

    /** Writes a temporary file, renames it, and forces both to the disk. Returns its size. */
    long replace(Consumer<OutputStream> content) throws IOException {
        Path temporary = createTemporaryFile();
        try {
            try (FileOutputStream file = new FileOutputStream(temporary.toFile())) {
                OutputStream out = new BufferedOutputStream(file, BUFFER_BYTES);
                content.accept(out);
                out.flush();
                file.getFD().sync();
            }
            long size = Files.size(temporary);
            Files.move(temporary, path, StandardCopyOption.ATOMIC_MOVE);
            syncFolders();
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

    /** Without this a crash may undo the rename. Windows cannot open a folder. */
    private void syncFolders() throws IOException {
        if (!folder.getFileSystem().supportedFileAttributeViews().contains("posix")) {
            return;
        }
        for (Path changed : foldersToSync) {
            // Unlike a FileChannel, this one is not closed by the interrupt that comes with a shutdown.
            try (AsynchronousFileChannel channel = AsynchronousFileChannel.open(changed)) {
                channel.force(true);
            } catch (IOException e) {
                throw new FolderNotSyncedException(changed, e);
            }
        }
    }

    /** The new file is in place, but may not outlast a crash. Health and the log show this class's name. */
    private static final class FolderNotSyncedException extends IOException {
        private static final long serialVersionUID = 1L;

        FolderNotSyncedException(Path folder, IOException cause) {
            super("cannot force " + folder + " to the disk, so a crash may bring back the previous file", cause);
        }
    }

    private Path createTemporaryFile() throws IOException {
        return Files.createTempFile(folder, name + ".", ".tmp");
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
