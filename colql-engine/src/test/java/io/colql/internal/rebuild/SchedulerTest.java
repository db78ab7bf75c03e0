package io.colql.internal.rebuild;

import static org.assertj.core.api.Assertions.assertThat;

import io.colql.IndexKind;
import io.colql.IndexingPolicy;
import io.colql.SchedulerDecision;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** The pure function, with a threshold of 6,400 rows, a budget of 100 bytes, and a rebuild that needs 60. */
class SchedulerTest {
    @ParameterizedTest
    @CsvSource(delimiter = '|', textBlock = """
            # mode     | kind     | rows | patch | so far | state                   | reserved | decision
            AUTO       | SORTED   | 6401 | 1     | 0      | idle                    | 0        | SCHEDULED
            AUTO       | SORTED   | 6400 | 101   | 0      | idle                    | 0        | SYNC_SMALL_TABLE
            AUTO       | EQUALITY | 6400 | 101   | 0      | idle                    | 0        | SYNC_SMALL_TABLE
            AUTO       | EQUALITY | 6401 | 101   | 0      | idle                    | 0        | SYNC_EQUALITY
            AUTO       | SORTED   | 6400 | 100   | 51199  | idle                    | 0        | FEW_CHANGES
            AUTO       | EQUALITY | 6401 | 100   | 0      | cooling                 | 99       | FEW_CHANGES
            AUTO       | SORTED   | 6400 | 100   | 51200  | idle                    | 0        | SYNC_SMALL_TABLE
            AUTO       | SORTED   | 6400 | 0     | 0      | idle                    | 0        | SYNC_SMALL_TABLE
            AUTO       | SORTED   | 6401 | 1     | 0      | flying backing cooling  | 99       | IN_FLIGHT
            AUTO       | SORTED   | 6400 | 1     | 0      | backing cooling         | 99       | BACKING_OFF
            AUTO       | SORTED   | 6401 | 1     | 0      | cooling                 | 99       | COOLING_DOWN
            AUTO       | EQUALITY | 6401 | 101   | 0      | cooling                 | 0        | COOLING_DOWN
            AUTO       | SORTED   | 6401 | 1     | 0      | idle                    | 40       | SCHEDULED
            AUTO       | SORTED   | 6401 | 1     | 0      | idle                    | 41       | MEMORY_BUDGET
            SYNC       | SORTED   | 6401 | 1     | 0      | cooling                 | 0        | SYNC_MODE
            SYNC       | SORTED   | 6401 | 1     | 0      | backing                 | 0        | BACKING_OFF
            SYNC       | SORTED   | 6401 | 1     | 0      | idle                    | 41       | MEMORY_BUDGET
            SYNC       | EQUALITY | 6401 | 1     | 0      | flying                  | 0        | IN_FLIGHT
            SYNC       | EQUALITY | 64   | 1     | 0      | idle                    | 40       | SYNC_MODE
            AUTO       | EQUALITY | 6401 | 101   | 0      | idle                    | 41       | MEMORY_BUDGET
            AUTO       | SORTED   | 6400 | 6400  | 0      | idle                    | 41       | MEMORY_BUDGET
            BACKGROUND | SORTED   | 64   | 1     | 0      | flying                  | 41       | IN_FLIGHT
            BACKGROUND | SORTED   | 64   | 1     | 0      | backing                 | 0        | BACKING_OFF
            BACKGROUND | SORTED   | 64   | 1     | 0      | idle                    | 41       | MEMORY_BUDGET
            BACKGROUND | EQUALITY | 64   | 1     | 0      | idle                    | 0        | SCHEDULED
            BACKGROUND | EQUALITY | 64   | 1     | 0      | cooling                 | 0        | COOLING_DOWN
            """)
    void decidesFromThePolicyAndTheFactsAlone(
            IndexingPolicy.Mode mode,
            IndexKind kind,
            long rows,
            long patch,
            long soFar,
            String state,
            long reserved,
            SchedulerDecision decision) {
        IndexingPolicy policy = IndexingPolicy.defaults()
                .withMode(mode)
                .withBackgroundThresholdRows(6_400)
                .withMemoryBudgetBytes(100);
        Scheduler.Facts facts = new Scheduler.Facts(
                kind,
                rows,
                patch,
                soFar,
                state.contains("flying"),
                state.contains("backing"),
                state.contains("cooling"),
                60,
                reserved);
        assertThat(Scheduler.decide(policy, facts)).isEqualTo(decision);
    }
}
