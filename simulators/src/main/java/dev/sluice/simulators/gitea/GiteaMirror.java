package dev.sluice.simulators.gitea;

import dev.sluice.testkit.BareRepository;
import java.nio.file.Path;

/** A bare copy of a {@link GiteaRepository}, through which its owner reads and pushes over HTTP. */
public final class GiteaMirror {
    private final String url;
    private final BareRepository copy;

    public GiteaMirror(GiteaRepository repository, Path folder) {
        url = repository.ownersUrl();
        copy = new BareRepository(folder);
        copy.run("init", "--quiet", "--bare", "--template=", "--initial-branch=main", folder.toString());
    }

    public BareRepository fetch() {
        copy.run("fetch", "--quiet", "--prune", url, "+refs/heads/*:refs/heads/*");
        return copy;
    }

    public void push(String branch) {
        copy.run("push", "--quiet", url, branch);
    }

    /** Commits one file, pushes that, and returns the commit. */
    public String commit(String branch, String file, String content) {
        String commit = fetch().commit(branch, file, content);
        push(branch);
        return commit;
    }
}
