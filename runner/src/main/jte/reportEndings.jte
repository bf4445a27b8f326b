@import dev.sluice.runner.Report
@import dev.sluice.runner.internal.display.Figures
@import dev.sluice.runner.internal.display.ReportWords
@param ReportPage page
@param java.util.List<Report.Ending> endings
<ul class="entries">
  @for(Report.Ending ending : endings)
    <li class="${ending.outcome() == Report.Outcome.CANCELED ? "parked" : "finished"}">
      <a href="${Links.ticket(ending.project(), ending.key())}"><span class="key">${page.key(ending.project(), ending.key())}</span> ${Format.line(ending.title(), 120)}</a>
      @template.age(since = ending.at(), frame = page.frame)
      <p>
        ${Format.sentence(ReportWords.outcome(ending))}${ending.timeToMerge().map(time -> " after " + Figures.duration(time)).orElse("")}
        @if(ending.pullRequest().isPresent())
          · <a href="${Links.outside(ending.pullRequest().get().url()).orElse(null)}" rel="noreferrer">${ReportWords.pullRequest(ending)}</a>
        @endif
        @if(!Figures.cost(ending.spend()).isEmpty())
          · ${Figures.cost(ending.spend())}
        @endif
      </p>
    </li>
  @endfor
</ul>
