package dev.sluice.runner.internal.job;

import dev.sluice.port.Agent;
import dev.sluice.port.Answer;
import dev.sluice.port.Assignment;
import dev.sluice.port.Failure;
import dev.sluice.port.ServiceException;
import dev.sluice.runner.internal.agent.Answers;
import dev.sluice.runner.internal.disk.Reserved;
import dev.sluice.runner.internal.job.JobFolder.Callee;
import dev.sluice.runner.internal.store.Json;
import dev.sluice.workflow.internal.Prose;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.Map;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.TimeUnit;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** Calls agents that run inside this process, each on a thread of its own. */
final class HostAgents {
    private static final Logger LOG = LoggerFactory.getLogger(HostAgents.class);

    /** How long an interrupted agent gets to let go of its worktree. Nothing can force a thread. */
    private static final Duration PATIENCE = Duration.ofSeconds(10);

    private static final int ROOM_FOR_AN_ANSWER = 1 << 20;

    /** By job folder, the answers that the disk refused. They outlive an engine, as a full disk ends a sweep's. */
    private static final Map<Path, Answer> UNSTORED = new ConcurrentHashMap<>();

    private final Map<JobId, Running> calls = new ConcurrentHashMap<>();
    private final Runnable onJobEnd;

    HostAgents(Runnable onJobEnd) {
        this.onJobEnd = onJobEnd;
    }

    void start(JobFolder job, Agent agent, Assignment assignment) {
        Running call = new Running(job, agent, assignment);
        UNSTORED.remove(job.path());
        calls.put(job.id(), call);
        try {
            job.callee().write(Callee.in(ProcessHandle.current()));
        } catch (ServiceException e) {
            calls.remove(job.id());
            throw e;
        }
        call.start(assignment.timeout());
    }

    /** Another process's agent counts as running while that process lives. */
    boolean hasEnded(JobFolder job, Callee callee) {
        Running call = calls.get(job.id());
        if (call != null) {
            return call.answer.isDone();
        }
        return ProcessHandle.of(callee.hostPid().orElseThrow())
                .filter(host ->
                        !host.equals(ProcessHandle.current()) && Callee.in(host).equals(callee))
                .isEmpty();
    }

    /** Interrupts the agent if it still runs, and returns its answer. */
    Answer end(JobFolder job) {
        Running call = calls.get(job.id());
        if (call == null) {
            return UNSTORED.getOrDefault(
                    job.path(), Answer.failed(Failure.LOST, "the agent ended with the process that it ran in"));
        }
        call.interrupt("the agent was stopped");
        call.awaitThread();
        return call.answer.join();
    }

    void forget(JobId job) {
        calls.remove(job);
        UNSTORED.keySet().removeIf(folder -> !Files.exists(folder));
    }

    void close() {
        calls.values().forEach(call -> call.interrupt("the agent was interrupted because Sluice closed"));
        calls.values().forEach(Running::awaitThread);
    }

    private final class Running {
        private final JobFolder job;
        private final Reserved answerFile;
        private final Thread thread;
        private final CompletableFuture<Answer> answer = new CompletableFuture<>();

        Running(JobFolder job, Agent agent, Assignment assignment) {
            this.job = job;
            this.answerFile = new Reserved(job.answer().file(), ROOM_FOR_AN_ANSWER);
            this.thread = new Thread(() -> finish(ask(agent, assignment)), "sluice-agent-" + assignment.ticket());
            thread.setDaemon(true);
        }

        @SuppressWarnings("FutureReturnValueIgnored") // Nobody waits for the timer.
        void start(Duration timeout) {
            thread.start();
            answer.copy().orTimeout(timeout.toMillis(), TimeUnit.MILLISECONDS).exceptionallyAsync(late -> {
                cutOff(Answer.failed(Failure.TIMEOUT, "the agent ran out of time"));
                return answer.join();
            });
        }

        void interrupt(String reason) {
            cutOff(Answer.failed(Failure.LOST, reason));
        }

        private void cutOff(Answer failure) {
            if (!answer.isDone()) {
                finish(failure);
                thread.interrupt();
            }
        }

        /** The first ending counts. It is stored at once, so that a restart doesn't pay for it again. */
        private void finish(Answer ending) {
            synchronized (this) {
                if (answer.isDone()) {
                    return;
                }
                try {
                    answerFile.write(Json.write(ending));
                } catch (ServiceException e) {
                    UNSTORED.put(job.path(), ending);
                    LOG.warn("The answer of {} is kept only in memory for now: {}", job.path(), e.getMessage());
                }
                answer.complete(ending);
            }
            onJobEnd.run();
        }

        void awaitThread() {
            try {
                thread.join(PATIENCE.toMillis());
            } catch (InterruptedException e) {
                Thread.currentThread().interrupt();
            }
        }

        private static Answer ask(Agent agent, Assignment assignment) {
            try {
                return Answers.validate(assignment.stage(), agent.run(assignment));
            } catch (Throwable e) {
                return threw(e);
            } finally {
                // A flag left set would close the file that the answer is written to.
                Thread.interrupted();
            }
        }

        private static Answer threw(Throwable error) {
            LOG.debug("An agent threw", error);
            return Answer.failed(Failure.AGENT_ERROR, "the agent threw " + Prose.line(error.toString(), 2000));
        }
    }
}
