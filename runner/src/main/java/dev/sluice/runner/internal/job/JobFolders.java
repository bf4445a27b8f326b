package dev.sluice.runner.internal.job;

import dev.sluice.runner.internal.disk.Disk;
import java.net.URLDecoder;
import java.net.URLEncoder;
import java.nio.charset.StandardCharsets;
import java.nio.file.Path;
import java.util.List;

/** Where a project's job folders lie: one folder for each branch, and in it one for each job. */
public record JobFolders(Path root) {
    public static JobFolders in(Path projectFolder) {
        return new JobFolders(projectFolder.toAbsolutePath().normalize().resolve("jobs"));
    }

    /** Holds the branch's jobs. */
    public Path ofBranch(String branch) {
        return root.resolve(URLEncoder.encode(branch, StandardCharsets.UTF_8)
                .replace("%2F", "+")
                .replace(".", "%2E"));
    }

    public JobFolder of(JobId job) {
        return JobFolder.in(ofBranch(job.branch()), job);
    }

    /** The branches that have a folder. */
    public List<String> branches() {
        return Disk.children(root).stream()
                .map(folder -> folder.getFileName().toString())
                .filter(name -> name.matches("([^%]|%\\p{XDigit}{2})+"))
                .map(name -> URLDecoder.decode(name.replace('+', '/'), StandardCharsets.UTF_8))
                .toList();
    }
}
