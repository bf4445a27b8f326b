package dev.sluice.services;

import static org.assertj.core.api.Assertions.assertThat;

import dev.sluice.runner.CardEdit;
import dev.sluice.runner.CardFile;
import dev.sluice.runner.WorkflowType;
import dev.sluice.simulators.Delivery;
import dev.sluice.simulators.github.GitHubSimulator;
import dev.sluice.simulators.linear.LinearSimulator;
import dev.sluice.simulators.linear.Person;
import dev.sluice.testing.Desk;
import dev.sluice.testing.LocalDesk;
import dev.sluice.testing.Rig;
import java.nio.file.Path;
import java.util.List;
import java.util.function.BooleanSupplier;

/** People who use nothing but one of the three boards, and a rig whose agent succeeds unless a test says otherwise. */
abstract class Team implements AutoCloseable {
    enum On {
        LINEAR,
        GITHUB,
        LOCAL
    }

    /** The operator is also the account that Sluice posts under. */
    enum Who {
        OPERATOR,
        MEMBER,
        STRANGER,
        BOT
    }

    final Rig rig;
    final WorkflowType workflow;

    private Team(Path folder, Desk desk, WorkflowType workflow) {
        this.workflow = workflow;
        this.rig = Rigs.of(folder, desk, workflow, List.of(), Person.OPERATOR.email(), GitHubSimulator.BOT);
    }

    static Team of(On board, WorkflowType workflow, Path folder) {
        return switch (board) {
            case LINEAR -> new Linear(folder, new ServicesDesk(), workflow);
            case GITHUB -> new GitHub(folder, new ProjectsDesk(), workflow);
            case LOCAL -> new Local(folder, workflow);
        };
    }

    /** Returns the comment's id. */
    abstract String comment(String key, Who who, String text);

    abstract void commentWithFile(String key, String name, byte[] content);

    abstract void describe(String key, String body);

    abstract void setParent(String child, String parent);

    void edit(String comment, String text) {}

    /** Delivers each webhook that is due, twice. */
    void deliverTwice() {}

    GitHubSimulator github() {
        throw new UnsupportedOperationException("the local board has the local forge");
    }

    final String queue(String title) {
        return rig.desk.add(title, Rigs.queueColumn(workflow));
    }

    final void poll() {
        Rigs.poll(rig);
    }

    final void pollUntil(BooleanSupplier condition) {
        Rigs.pollUntil(rig, "the condition holds", condition);
    }

    /** In the pipeline, a person merges. */
    final void finish(String key) {
        if (workflow == WorkflowType.PIPELINE) {
            pollUntil(() -> rig.state(key).equals("pr_open"));
            rig.desk.merge(rig.pr(key).number());
        }
        pollUntil(() -> rig.desk.column(key).equals("Done"));
    }

    final List<String> commentsWith(String key, String words) {
        return rig.desk.comments(key).stream()
                .filter(text -> text.contains(words))
                .toList();
    }

    final void deliverTwice(String service, List<Delivery> deliveries) {
        assertThat(deliveries).isNotEmpty();
        for (int time = 0; time < 2; time++) {
            deliveries.forEach(delivery -> rig.sluice().receiveWebhook(service, delivery.headers(), delivery.bytes()));
            rig.settle();
        }
    }

    @Override
    public final void close() {
        rig.close();
    }

    static final class Linear extends Team {
        final LinearSimulator linear;
        private final GitHubSimulator github;

        Linear(Path folder, ServicesDesk desk, WorkflowType workflow) {
            super(folder, desk, workflow);
            linear = desk.linear;
            github = desk.github;
            linear.addState("Ready", "unstarted");
            List.of("Planning", "AI reviewing", "Building & Deploying", "Needs Human")
                    .forEach(name -> linear.addState(name, "started"));
        }

        @Override
        String comment(String key, Who who, String text) {
            return linear.comment(key, who == Who.STRANGER ? Person.GUEST : Person.valueOf(who.name()), text);
        }

        @Override
        void commentWithFile(String key, String name, byte[] content) {
            comment(key, Who.MEMBER, "![" + name + "](" + linear.upload(name, content) + ")");
        }

        @Override
        void describe(String key, String body) {
            linear.edit(key, "The parent", body);
        }

        @Override
        void setParent(String child, String parent) {
            linear.setParent(child, parent);
        }

        @Override
        void edit(String comment, String text) {
            linear.editComment(comment, text);
        }

        @Override
        void deliverTwice() {
            deliverTwice("linear", linear.takeDeliveries());
        }

        @Override
        GitHubSimulator github() {
            return github;
        }
    }

    private static final class GitHub extends Team {
        private final GitHubSimulator github;

        GitHub(Path folder, ProjectsDesk desk, WorkflowType workflow) {
            super(folder, desk, workflow);
            github = desk.github;
            Rigs.giveColumns(github, workflow);
        }

        @Override
        String comment(String key, Who who, String text) {
            return github.project().comment(number(key), login(who), text);
        }

        @Override
        void commentWithFile(String key, String name, byte[] content) {
            comment(key, Who.MEMBER, "<img alt=\"" + name + "\" src=\"" + github.upload(name, content) + "\" />");
        }

        @Override
        void describe(String key, String body) {
            github.project().editBody(number(key), GitHubSimulator.MAINTAINER, body);
        }

        @Override
        void setParent(String child, String parent) {
            github.project().setParent(number(child), number(parent));
        }

        @Override
        void edit(String comment, String text) {
            github.project().editComment(comment, text);
        }

        @Override
        void deliverTwice() {
            deliverTwice("github", github.deliveries());
        }

        @Override
        GitHubSimulator github() {
            return github;
        }

        private static long number(String key) {
            return Long.parseLong(key.substring(1));
        }
    }

    static String login(Who who) {
        return switch (who) {
            case OPERATOR -> GitHubSimulator.BOT;
            case MEMBER -> GitHubSimulator.MAINTAINER;
            case STRANGER -> GitHubSimulator.STRANGER;
            case BOT -> GitHubSimulator.APP;
        };
    }

    /** It has no strangers, edits or webhooks. */
    private static final class Local extends Team {
        Local(Path folder, WorkflowType workflow) {
            super(folder, new LocalDesk(), workflow);
        }

        @Override
        String comment(String key, Who who, String text) {
            return who == Who.STRANGER || who == Who.BOT
                    ? ""
                    : rig.board().comment(key, text).id();
        }

        @Override
        void commentWithFile(String key, String name, byte[] content) {
            rig.board().comment(key, "", List.of(CardFile.of(name, content)));
        }

        @Override
        void describe(String key, String body) {
            rig.board().edit(key, CardEdit.builder().body(body).build());
        }

        @Override
        void setParent(String child, String parent) {
            rig.board().edit(child, CardEdit.builder().parent(parent).build());
        }
    }
}
