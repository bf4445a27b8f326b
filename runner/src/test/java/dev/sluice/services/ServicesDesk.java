package dev.sluice.services;

import dev.sluice.github.GitHubForge;
import dev.sluice.linear.LinearBoard;
import dev.sluice.runner.Project;
import dev.sluice.runner.chat.SlackChat;
import dev.sluice.simulators.Simulator;
import dev.sluice.simulators.chat.SlackSimulator;
import dev.sluice.simulators.github.GitHubSimulator;
import dev.sluice.simulators.linear.LinearSimulator;
import dev.sluice.testing.Desk;
import dev.sluice.testing.Rig;
import java.util.List;

/** A simulated Linear, GitHub and Slack, reached over HTTP, that share the rig's clock. */
final class ServicesDesk implements Desk {
    LinearSimulator linear;
    GitHubSimulator github;
    SlackSimulator slack;

    @Override
    public void equip(Project.Builder project, Rig rig) {
        linear = new LinearSimulator(rig.clock);
        github = new GitHubSimulator(rig.repo.folder(), rig.clock);
        slack = new SlackSimulator(rig.clock);
        connect(project).addChats(SlackChat.of(slack.webhook()));
    }

    /** Gives the project a new board and forge, which remember nothing. */
    Project.Builder connect(Project.Builder project) {
        return project.board(LinearBoard.builder()
                        .team(LinearSimulator.TEAM)
                        .label(LinearSimulator.LABEL)
                        .token(LinearSimulator.TOKEN)
                        .webhookSecret(LinearSimulator.WEBHOOK_SECRET)
                        .endpoint(linear.endpoint())
                        .clock(linear.clock())
                        .build())
                .forge(GitHubForge.builder()
                        .repository(GitHubSimulator.REPOSITORY)
                        .token(GitHubSimulator.TOKEN)
                        .webhookSecret(GitHubSimulator.WEBHOOK_SECRET)
                        .endpoint(github.endpoint())
                        .build());
    }

    @Override
    public String add(String title, String column) {
        return linear.key(linear.add(title, column));
    }

    @Override
    public void block(String key, String blockerKey) {
        linear.block(key, blockerKey);
    }

    @Override
    public void drag(String key, String column) {
        linear.move(key, column);
    }

    @Override
    public String column(String key) {
        return linear.column(key);
    }

    @Override
    public List<String> comments(String key) {
        return linear.comments(key);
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
        List.of(linear, github, slack).forEach(Simulator::close);
    }
}
