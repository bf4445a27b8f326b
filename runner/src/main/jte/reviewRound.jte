@import dev.sluice.runner.Change
@import dev.sluice.workflow.internal.Prose
@param ReviewPanel panel
@param int index
!{ReviewRounds.Round round = panel.rounds().all().get(index);}
!{String standing = round.commit().map(panel::standing).orElse("");}
<details id="${index == 0 ? "findings" : "round-" + round.reviews().get(0).job()}" class="part round" open="${index == 0}">
  <summary>
    <b>${index == 0 ? "The latest review" : "An earlier review"}</b>
    <span class="state ${index > 0 ? "parked" : round.failed() ? "trouble" : "finished"}">${round.outcome()}</span>
    @if(round.commit().isPresent())
      <span class="muted"><code>${Prose.commit(round.commit().get())}</code>${index > 0 || standing.isEmpty() ? "" : ", " + standing} · ${Format.time(round.reviews().get(round.reviews().size() - 1).at())}</span>
    @endif
  </summary>
  @for(int i = 0; i < round.findings().size(); i++)
    !{ReviewRounds.Raised raised = round.findings().get(i);}
    !{var placed = index == 0 && panel.diff().isPresent() ? panel.diff().get().placed(i).orElse(null) : null;}
    @template.finding(raised = raised, id = null, place = @`
      @if(placed != null)
        <a href="#finding-${placed.number()}" data-file="${placed.file()}"><code>${panel.diff().get().place(placed)}</code></a>
      @elseif(raised.finding().place().isPresent())
        <code>${CodeText.spelled(Format.line(raised.finding().place().get(), 300))}</code>
      @endif
    `)
  @endfor
  @for(Change.Review review : round.reviews())
    <div class="said">
      <div class="muted">
        ${ReviewRounds.voice(review)}: <b>${ReviewRounds.verdict(review)}</b>
        · <a href="${panel.address()}?job=${review.job()}#log">job ${review.job()}</a>
      </div>
      @if(!review.text().isBlank())
        <div class="markdown" dir="auto">${Markdown.of(review.text())}</div>
      @endif
    </div>
  @endfor
</details>
