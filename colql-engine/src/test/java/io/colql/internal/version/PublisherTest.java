package io.colql.internal.version;

import static org.assertj.core.api.Assertions.assertThat;

import io.colql.internal.rebuild.OtherThread;
import io.colql.internal.storage.ColumnData;
import io.colql.internal.storage.Store;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.BrokenBarrierException;
import java.util.concurrent.CyclicBarrier;
import java.util.concurrent.atomic.AtomicInteger;
import org.junit.jupiter.api.Test;

class PublisherTest {
    private final Publisher publisher = new Publisher(new Version(Store.adopt(new ColumnData[0], 0), List.of(), 0, 0));
    private final List<String> opened = new ArrayList<>();

    @Test
    void mailIsOpenedAtOnceAndUnderTheLockIfThatIsFree() {
        publisher.post(() -> opened.add("locked: " + publisher.isWriting()));
        assertThat(opened).containsExactly("locked: true");
        assertThat(publisher.isWriting()).isFalse();
    }

    @Test
    void mailWaitsForTheHolderButItsSenderDoesNot() {
        Publisher.lockAll(new Publisher[] {publisher});
        OtherThread.start(() -> publisher.post(() -> opened.add("theirs"))).join();
        publisher.post(() -> publisher.post(() -> opened.add("a reply")));
        assertThat(opened).isEmpty();
        Publisher.unlockAll(new Publisher[] {publisher});
        assertThat(opened).containsExactly("theirs", "a reply");
    }

    @Test
    void noMailIsStrandedWhenItComesAsTheLockIsGivenUp() {
        AtomicInteger received = new AtomicInteger();
        AtomicInteger round = new AtomicInteger();
        int rounds = 2_000;
        CyclicBarrier together = new CyclicBarrier(2, () -> assertThat(received).hasValue(round.getAndIncrement()));
        OtherThread<?> writer = OtherThread.start(() -> repeat(rounds, together, publisher::awaitUnlocked));
        repeat(rounds, together, () -> publisher.post(received::incrementAndGet));
        writer.join();
        assertThat(received).hasValue(rounds);
    }

    private static void repeat(int rounds, CyclicBarrier together, Runnable action) {
        for (int i = 0; i < rounds; i++) {
            try {
                together.await();
            } catch (InterruptedException | BrokenBarrierException broken) {
                throw new AssertionError(broken);
            }
            action.run();
        }
    }
}
