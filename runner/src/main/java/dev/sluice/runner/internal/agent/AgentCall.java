package dev.sluice.runner.internal.agent;

import dev.sluice.port.Assignment;
import dev.sluice.port.Stage;
import dev.sluice.runner.internal.git.BaseFiles;
import dev.sluice.runner.internal.process.Invocation;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import java.util.stream.Stream;

/**
 * One call of an agent program.
 *
 * @param folder the job's own, outside the worktree
 * @param passedNames the runner's variables that the program gets, beyond the safe ones
 * @param base where the repository's settings for agents are read, since the worktree's may be an agent's own work
 * @param confined whether the program runs in Sluice's sandbox
 */
public record AgentCall(
        Assignment assignment, Path folder, List<String> passedNames, BaseFiles base, Caches caches, boolean confined) {

    /** What Sluice may have put in the call's folder for the program. The rest of that folder is the runner's. */
    public List<Path> filesToRead() {
        return List.of(
                Conventions.copies(folder),
                AttachedFile.folderIn(folder),
                PromptDiff.pagesIn(folder),
                PromptDiff.patchIn(folder),
                folder.resolve(Codex.SCHEMA),
                folder.resolve(Claude.EXPORTS));
    }

    /** The files and folders that the prompt may tell the model to read, if they exist, without links. */
    List<Path> givenFiles() {
        Path job = Folders.real(folder);
        return Stream.of(
                        Conventions.copies(job),
                        AttachedFile.folderIn(job),
                        PromptDiff.pagesIn(job),
                        PromptDiff.patchIn(job))
                .filter(Files::exists)
                .toList();
    }

    /** Only in the sandbox may a reviewer run the code that it judges. */
    boolean testsTheChange() {
        return confined && stage().judgesChange();
    }

    Stage stage() {
        return assignment.stage();
    }

    Invocation command(List<String> arguments, Map<String, String> moreVariables) {
        Map<String, String> all = new TreeMap<>(moreVariables);
        all.put("SLUICE_STAGE", stage().key());
        all.put("SLUICE_TASK", assignment.task());
        all.put("SLUICE_TICKET", assignment.ticket());
        assignment.lens().ifPresent(lens -> all.put("SLUICE_LENS", lens));
        assignment.mergeCommit().ifPresent(commit -> all.put("SLUICE_MERGE_SHA", commit));
        return Invocation.of(arguments, assignment.worktree(), assignment.timeout())
                .withEnvironment(passedNames, all);
    }
}
