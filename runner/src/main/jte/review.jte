@import dev.sluice.runner.internal.display.ReportWords
@import dev.sluice.port.Check
@import dev.sluice.port.PullRequest
@import dev.sluice.runner.Change
@import dev.sluice.runner.Diff
@import dev.sluice.workflow.internal.Prose
@import java.util.Locale
@param ReviewPanel panel
<section id="review" class="panel review">
  <header>
    <h2>Review</h2>
    <p class="muted">
      @if(panel.pullRequest().isPresent())
        !{var pr = panel.pullRequest().get();}
        @if(panel.pullRequestUrl().isPresent())
          <a href="${panel.pullRequestUrl().get()}" rel="noreferrer">Pull request #${pr.number()}</a>,
        @else
          Pull request #${pr.number()},
        @endif
        ${pr.draft() && pr.state() == PullRequest.State.OPEN ? "a draft" : pr.state().name().toLowerCase(Locale.ROOT)},
        at <code title="${pr.head()}">${Prose.commit(pr.head())}</code>
      @elseif(panel.head().isPresent())
        No pull request yet. The branch is at <code title="${panel.head().get()}">${Prose.commit(panel.head().get())}</code>
      @endif
      @if(panel.diff().isPresent())
        · <a href="#changes">${ReportWords.count(panel.diff().get().files().size(), "file")}${panel.isSinceReview() ? " since the last review" : panel.showsUnpushed() ? " with the unpushed work" : ""}</a>
      @endif
    </p>
  </header>
  @if(panel.problem().isPresent())
    <p id="review-problem" class="notice trouble">The change can't be read: ${panel.problem().get()}</p>
  @elseif(panel.diff().isEmpty() && panel.head().isPresent())
    <p id="review-problem" class="notice turn">Sluice hasn't fetched commit <code>${Prose.commit(panel.head().get())}</code> yet, so its change can't be shown here.</p>
  @endif
  @if(panel.unpushed().isPresent())
    <p id="unpushed" class="notice turn">The branch has newer work, at <code>${Prose.commit(panel.unpushed().get())}</code>, that isn't pushed. ${panel.showsUnpushed() ? "The diff below has it, but" : "It isn't in the diff below, and"} a merge now would leave it out.</p>
  @endif

  @for(int i = 0; i < panel.summaries().size(); i++)
    !{Change.Summary summary = panel.summaries().get(i);}
    <details id="summary-${summary.job()}" class="part summary" open="${panel.opensSummary(i)}">
      <summary>
        <b>${i == 0 ? "The agent's summary" : "The agent, after more work"}</b>
        <span class="muted"><code>${Prose.commit(summary.commit())}</code> · ${Format.time(summary.at())}</span>
      </summary>
      <div class="markdown" dir="auto">${Markdown.of(summary.text())}</div>
    </details>
  @endfor

  @for(int i = 0; i < panel.rounds().all().size(); i++)
    @template.reviewRound(panel = panel, index = i)
  @endfor

  @if(!panel.checks().isEmpty())
    <div id="checks" class="part">
      <p><b>Checks</b>@if(panel.checksUrl().isPresent()) <a href="${panel.checksUrl().get()}" rel="noreferrer">Open on the forge</a>@endif</p>
      @for(CheckOutputs.Shown shown : panel.checks())
        !{Check check = shown.check();}
        !{String id = Integer.toHexString((panel.head().orElse("") + check).hashCode());}
        !{gg.jte.Content line = @`<span class="state">${Format.label(check.state().name())}</span> <bdi>${Format.line(check.name(), 200)}</bdi>`;}
        @if(shown.output().isPresent() || shown.atForge())
          <details id="check-${id}" class="check ${shown.tone()}" open="${check.state() == Check.State.FAILED}">
            <summary>${line}</summary>
            @if(shown.output().isPresent())
              @template.checkOutput(output = shown.output().get())
            @else
              !{String address = panel.address() + "/check?name=" + Links.encode(check.name());}
              <div id="output-${id}" data-keep><div class="later" data-src="${address}"><a href="${address}">Show its output</a></div></div>
            @endif
          </details>
        @else
          <p id="check-${id}" class="check ${shown.tone()}">${line}</p>
        @endif
      @endfor
    </div>
  @endif

  @if(panel.diff().isPresent() && !panel.diff().get().commits().isEmpty())
    !{var commits = panel.diff().get().commits();}
    <details id="commits" class="part" open="${commits.size() <= 5}">
      <summary><b>${commits.size() == Diff.MOST_COMMITS ? "The newest " : ""}${ReportWords.count(commits.size(), "commit")}${panel.isSinceReview() ? " since the last review" : ""}</b></summary>
      <ol>
        @for(Diff.Commit commit : commits)
          !{String[] message = commit.message().split("\r?\n", 2);}
          !{gg.jte.Content line = @`<code title="${commit.id()}">${Prose.commit(commit.id())}</code> <bdi>${CodeText.spelled(Format.line(message[0], 300))}</bdi> <span class="muted"><bdi>${CodeText.spelled(Format.line(commit.author(), 80))}</bdi> · ${Format.time(commit.at())}</span>`;}
          <li>
            @if(message.length == 1)
              <p class="commit">${line}</p>
            @else
              <details id="commit-${commit.id()}"><summary class="commit">${line}</summary><pre>${message[1].strip()}</pre></details>
            @endif
          </li>
        @endfor
      </ol>
    </details>
  @endif
</section>
@if(panel.diff().isPresent())
  @template.changes(panel = panel, diff = panel.diff().get())
@endif
