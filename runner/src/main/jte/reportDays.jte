@import dev.sluice.runner.internal.display.ReportWords
@param ReportPage page
!{DayChart chart = DayChart.of(page);}
<section id="report-days" class="whole" aria-labelledby="report-days-title">
  <header>
    <h2 id="report-days-title">Cost by day <span class="muted">in UTC, like the daily budget</span></h2>
    @if(page.hasBothUnits())
      <nav class="choices" aria-label="The charts measure">
        <a id="in-dollars" href="${page.query.withTokens(false).link()}" aria-current="${page.inTokens() ? null : "true"}" data-view>Dollars</a>
        <a id="in-tokens" href="${page.query.withTokens(true).link()}" aria-current="${page.inTokens() ? "true" : null}" data-view>Tokens</a>
      </nav>
    @endif
  </header>
  <p>${ReportWords.total(page.total)}. <small class="muted">${String.join(" ", ReportWords.caveats(page.total))}</small></p>
  @if(!chart.blocks().isEmpty())
    <figure class="columns-by-day">
      <svg role="img" aria-label="${page.inTokens() ? "Tokens" : "Dollars"} by day and stage. The tables below have the figures.">
        @for(DayChart.Mark level : chart.levels())
          <line x2="100%" y1="${ReportPage.percent(level.place())}" y2="${ReportPage.percent(level.place())}"></line>
          <text x="-8" y="${ReportPage.percent(level.place())}" dy="4" text-anchor="end">${level.label()}</text>
        @endfor
        @for(DayChart.Block block : chart.blocks())
          <rect class="${block.hue()}" x="${ReportPage.percent(block.x())}" y="${ReportPage.percent(block.y())}" width="${ReportPage.percent(block.width())}" height="${ReportPage.percent(block.height())}"><title>${block.title()}</title></rect>
        @endfor
        @for(DayChart.Mark date : chart.dates())
          <text x="${ReportPage.percent(date.place())}" y="100%" dy="18" text-anchor="middle">${date.label()}</text>
        @endfor
      </svg>
      <figcaption>
        @for(ReportPage.Row stage : page.stages())
          @if(stage.share() > 0)<span class="${stage.hue()}">${stage.name()}</span>@endif
        @endfor
      </figcaption>
    </figure>
  @endif
  @if(page.total.jobs() > 0)
    <details id="days-table" class="rest">
      <summary>As a table</summary>
      @template.reportCosts(heading = "Day", rows = page.days())
    </details>
  @endif
</section>
