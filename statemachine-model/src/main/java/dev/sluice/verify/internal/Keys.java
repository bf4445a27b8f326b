package dev.sluice.verify.internal;

import dev.sluice.fsm.check.Situation;
import dev.sluice.port.PullRequest;
import dev.sluice.workflow.BarredCommit;
import dev.sluice.workflow.Effect;
import dev.sluice.workflow.Effect.Merge;
import dev.sluice.workflow.Effect.MergeBase;
import dev.sluice.workflow.Effect.MoveCard;
import dev.sluice.workflow.Effect.OpenPr;
import dev.sluice.workflow.Effect.RerunChecks;
import dev.sluice.workflow.Phase;
import dev.sluice.workflow.TicketFacts;
import dev.sluice.workflow.Workflow;
import java.util.List;
import java.util.Optional;

/** Says which situations count as the same. */
final class Keys<S extends Enum<S>, F extends TicketFacts<F>> {
    private final Model<S, F> model;
    private final Workflow<S, F> workflow;
    private final boolean countsResumes;

    Keys(Model<S, F> model, boolean countsResumes) {
        this.model = model;
        this.workflow = model.workflow();
        this.countsResumes = countsResumes;
    }

    String of(Situation<S, F, World> situation) {
        World world = situation.world();
        F facts = situation.facts();
        Key key = new Key(world).add(situation.state()).card(facts.card());
        key.add(world.upsetsLeft + 1)
                .add(world.ingested)
                .add(world.gone)
                .add(world.gone && world.deleted)
                .add(world.gone ? null : world.column)
                .add(world.lateWrite);
        if (world.lagsUntil != null && world.now.isBefore(world.lagsUntil)) {
            key.add(world.formerColumn);
        }
        addBranch(key, world, facts);
        key.barred(world.barred).add(world.barredResults).add(world.unkept).add(facts.keepsWorktree());
        key.barred(facts.barred().orElse(null)).commit(facts.barred().map(BarredCommit::commit));
        key.commit(world.barred == null ? null : world.barred.commit());
        key.add(world.stopped == null ? null : world.stopped.stage());
        if (workflow.phase(situation.state(), facts) != Phase.FINISHED) {
            key.add(world.budgetSpent).add(facts.spent().tokens() > 0);
        }
        key.add(world.job == null ? null : world.job.stage())
                .add(world.job != null && world.job.number() == facts.job())
                .add(world.job != null && world.job.withoutAgent())
                .add(world.job != null && world.job.brief().equals(world.brief()));
        world.boardQueue.forEach(request -> addRequest(key, request, situation));
        world.forgeQueue.forEach(request -> addRequest(key, request, situation));
        key.add(0).add(world.question != null).add(world.deployHealthy);
        if (countsResumes) {
            key.resumes(facts.resumes());
        }
        key.add(facts.holdsSlot())
                .add(facts.reportedBlockers().size())
                .add(facts.escalation().map(open -> open.questions().size()).orElse(0));
        key.add(facts.escalation().isPresent()
                && CommentActions.heldCommit(facts).filter(world::wasReported).isPresent());
        model.addFacts(key, situation.state(), facts);
        Review review = world.review;
        if (review.commits().stream().anyMatch(key::knows)) {
            key.among(review.commits())
                    .add(review.lenses())
                    .add(review.blocking())
                    .add(review.ofTheText())
                    .add(world.lensesNeeded);
        }
        return key.toString();
    }

    private void addBranch(Key key, World world, F facts) {
        PullRequest known = facts.pullRequest().orElse(null);
        key.add(world.prInRun).add(known != null && world.pr != null && known.number() == world.pr.number());
        key.commit(World.BASE).commit(world.tip).commit(world.foreign).add(world.unpushed);
        List<String> answered = model.answeredReviews(facts);
        key.pullRequest(world.pr, answered).pullRequest(known, answered).pullRequest(world.laggingPr, answered);

        key.add(world.mergedUnchecked);
        if (!world.prIs(PullRequest.State.MERGED)) {
            key.add(world.footing.behind())
                    .add(world.footing.held())
                    .add(world.checked)
                    .add(world.firstRun);
            key.add(facts.edited());
        }
        key.add(world.footing.tip()).add(facts.brief().isPresent());
    }

    private void addRequest(Key key, Effect request, Situation<S, F, World> now) {
        key.add(1 + Handover.REQUESTS.indexOf(request.getClass()))
                .add(now.world().isWanted(request, workflow, now.state(), now.facts()));
        if (request instanceof MoveCard move) {
            key.move(move);
        } else if (request instanceof OpenPr open) {
            key.commit(open.commit()).add(open.draft()).add(key.world.pr != null && Pushes.adopts(key.world, open));
        } else if (request instanceof MergeBase merge) {
            key.commit(merge.commit());
        } else if (request instanceof Merge merge) {
            key.commit(merge.commit())
                    .timer(Optional.of(merge.until()))
                    .add(merge.vetted())
                    .add(merge.byQueue())
                    .add(merge.baseTip()
                            .map(tip -> tip.equals(key.world.footing.tipName()) ? 1 : 2)
                            .orElse(0));
        } else if (request instanceof RerunChecks rerun) {
            key.commit(rerun.commit());
        }
    }
}
