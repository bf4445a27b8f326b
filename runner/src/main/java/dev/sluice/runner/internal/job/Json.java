package dev.sluice.runner.internal.job;

import com.fasterxml.jackson.core.JsonProcessingException;
import com.fasterxml.jackson.databind.ObjectMapper;
import com.fasterxml.jackson.databind.SerializationFeature;
import com.fasterxml.jackson.datatype.jdk8.Jdk8Module;
import com.fasterxml.jackson.datatype.jsr310.JavaTimeModule;
import dev.sluice.port.Answer;
import dev.sluice.port.Failure;
import dev.sluice.port.Finding;
import dev.sluice.port.Lane;
import dev.sluice.port.Verdict;
import dev.sluice.workflow.JobResult;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.time.Instant;
import java.util.List;
import java.util.Optional;

/** The stored form of a job's records. */
final class Json {
    private static final ObjectMapper MAPPER = new ObjectMapper()
            .registerModules(new Jdk8Module(), new JavaTimeModule())
            .disable(SerializationFeature.WRITE_DATES_AS_TIMESTAMPS);

    private Json() {}

    static String write(Object value) {
        try {
            Object plain = value instanceof Answer answer ? StoredAnswer.of(answer) : value;
            return MAPPER.writeValueAsString(value instanceof JobResult result ? StoredResult.of(result) : plain);
        } catch (JsonProcessingException e) {
            throw new UncheckedIOException(e);
        }
    }

    static <T> T read(String json, Class<T> type) throws IOException {
        if (type == Answer.class) {
            return type.cast(MAPPER.readValue(json, StoredAnswer.class).value());
        }
        return type == JobResult.class
                ? type.cast(MAPPER.readValue(json, StoredResult.class).value())
                : MAPPER.readValue(json, type);
    }

    record StoredAnswer(
            Optional<Verdict> verdict,
            Optional<Failure> failure,
            String text,
            List<Finding> findings,
            Lane lane,
            Optional<Instant> resetsAt,
            List<String> deniedTools,
            long tokens,
            double costUsd) {
        static StoredAnswer of(Answer answer) {
            return new StoredAnswer(
                    answer.verdict(),
                    answer.failure(),
                    answer.text(),
                    answer.findings(),
                    answer.lane(),
                    answer.resetsAt(),
                    answer.deniedTools(),
                    answer.tokens(),
                    answer.costUsd());
        }

        Answer value() {
            return Answer.builder()
                    .verdict(verdict)
                    .failure(failure)
                    .text(text)
                    .findings(findings)
                    .lane(lane)
                    .resetsAt(resetsAt)
                    .deniedTools(deniedTools)
                    .tokens(tokens)
                    .costUsd(costUsd)
                    .build();
        }
    }

    record StoredResult(
            int number,
            Optional<StoredAnswer> answer,
            String head,
            String startedFrom,
            List<String> conflicts,
            boolean differsFromBase,
            boolean changedFiles,
            List<String> protectedPaths) {
        static StoredResult of(JobResult result) {
            return new StoredResult(
                    result.number(),
                    result.answer().map(StoredAnswer::of),
                    result.head(),
                    result.startedFrom(),
                    result.conflicts(),
                    result.differsFromBase(),
                    result.changedFiles(),
                    result.protectedPaths());
        }

        JobResult value() {
            return JobResult.builder()
                    .number(number)
                    .answer(answer.map(StoredAnswer::value))
                    .head(head)
                    .startedFrom(startedFrom)
                    .conflicts(conflicts)
                    .differsFromBase(differsFromBase)
                    .changedFiles(changedFiles)
                    .protectedPaths(protectedPaths)
                    .build();
        }
    }
}
