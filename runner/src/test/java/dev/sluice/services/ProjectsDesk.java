package dev.sluice.services;

import dev.sluice.github.GitHubBoard;
import dev.sluice.github.GitHubForge;
import dev.sluice.runner.Project;
import dev.sluice.simulators.github.GitHubSimulator;
import dev.sluice.simulators.github.InstalledApp;
import dev.sluice.simulators.github.ProjectBoard;
import dev.sluice.testing.Desk;
import dev.sluice.testing.Rig;
import java.util.List;

/** A simulated GitHub as both board and forge, reached over HTTP. */
final class ProjectsDesk implements Desk {
    GitHubSimulator github;
    private boolean asApp;

    static ProjectsDesk asApp() {
        ProjectsDesk desk = new ProjectsDesk();
        desk.asApp = true;
        return desk;
    }

    @Override
    public void equip(Project.Builder project, Rig rig) {
        github = new GitHubSimulator(rig.repo.folder(), rig.clock);
        GitHubForge.Builder forge = GitHubForge.builder()
                .repository(GitHubSimulator.REPOSITORY)
                .endpoint(github.endpoint())
                .webhookSecret(GitHubSimulator.WEBHOOK_SECRET);
        GitHubBoard.Builder board = GitHubBoard.builder()
                .number(ProjectBoard.NUMBER)
                .repository(GitHubSimulator.REPOSITORY)
                .endpoint(github.endpoint())
                .webhookSecret(GitHubSimulator.WEBHOOK_SECRET);
        if (asApp) {
            forge.app(InstalledApp.ID, InstalledApp.privateKey()).clock(rig.clock);
            board.app(InstalledApp.ID, InstalledApp.privateKey()).clock(rig.clock);
        } else {
            forge.token(GitHubSimulator.TOKEN);
            board.token(GitHubSimulator.TOKEN);
        }
        project.forge(forge.build()).board(board.build());
    }

    @Override
    public String add(String title, String column) {
        return "#" + github.project().add(title, "", column);
    }

    @Override
    public void block(String key, String blockerKey) {
        github.project().block(number(key), number(blockerKey));
    }

    @Override
    public void drag(String key, String column) {
        github.project().move(number(key), column);
    }

    @Override
    public String column(String key) {
        return github.project().get(number(key)).column().orElseThrow();
    }

    @Override
    public List<String> comments(String key) {
        return github.project().get(number(key)).comments();
    }

    @Override
    public void merge(long pullRequest) {
        github.pulls().merge(pullRequest);
    }

    @Override
    public void close(long pullRequest) {
        github.pulls().close(pullRequest);
    }

    @Override
    public void close() {
        github.close();
    }

    private static long number(String key) {
        return Long.parseLong(key.substring(1));
    }
}
