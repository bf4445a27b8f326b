@import dev.sluice.runner.Report
@import dev.sluice.runner.Trouble
@import dev.sluice.runner.internal.display.Figures
@import dev.sluice.runner.internal.display.ReportWords
@import java.util.List
@import java.util.Optional
@param ReportPage page
!{Report report = page.report;}
!{List<Report.Ending> finished = report.finished();}
!{List<Report.Ending> canceled = report.canceled();}
!{Optional<Report.Spread> times = report.timeToMerge();}
!{Report.FirstPass reviews = report.firstPass();}
!{int needing = report.needsPerson().size() + page.troubles().size();}
@template.frame(frame = page.frame, title = "Report · Sluice", content = @`
  <div id="report" class="report">
    <header class="report-head">
      <h1>Report <span id="period" class="muted">${ReportWords.period(report)}</span></h1>
      @if(page.projects.size() > 1)
        <nav class="choices" aria-label="Project">
          <a href="${page.query.withProject(Optional.empty()).link()}" aria-current="${page.query.project().isEmpty() ? "true" : null}" data-view>All projects</a>
          @for(String project : page.projects)
            <a href="${page.query.withProject(Optional.of(project)).link()}" aria-current="${page.query.project().equals(Optional.of(project)) ? "true" : null}" data-view>${project}</a>
          @endfor
        </nav>
      @endif
      <nav class="choices" aria-label="Period">
        @for(ReportPage.Choice period : page.periods())
          <a id="since-${period.since()}" href="${page.query.withSince(period.since()).link()}" aria-current="${page.isChosen(period) ? "true" : null}" data-view>${period.label()}</a>
        @endfor
      </nav>
      <form id="own-period" action="/report">
        <input id="since" name="since" value="${page.ownPeriod()}" placeholder="12h, 18:00 or a date" aria-label="Since" required maxlength="100" autocomplete="off">
        <button>Show</button>
      </form>
    </header>

    <dl class="headlines">
      <div id="total-needing" class="${needing > 0 ? "turn" : null}">
        <dt>Needs you</dt>
        <dd><b>${needing}</b> now, whatever the period</dd>
      </div>
      <div id="total-finished" class="${finished.isEmpty() ? null : "finished"}">
        <dt>Finished</dt>
        <dd><b>${finished.size()}</b> ${canceled.isEmpty() ? "and none canceled" : "and " + canceled.size() + " canceled"}</dd>
      </div>
      <div id="total-cost">
        <dt>Cost</dt>
        <dd>
          <b>${Figures.cost(page.total.spend()).isEmpty() ? "–" : Figures.cost(page.total.spend())}</b>
          ${page.total.jobs() == 0 ? "no job ended" : ReportWords.count(page.total.jobs(), "job")}${page.total.unpricedJobs() + page.total.silentJobs() > 0 ? ", " + (page.total.unpricedJobs() + page.total.silentJobs()) + " with no price" : ""}
        </dd>
      </div>
      <div id="total-time">
        <dt>Time to merge</dt>
        <dd><b>${times.map(it -> Figures.duration(it.median())).orElse("–")}</b> ${times.map(it -> "median of " + it.count()).orElse("no merge to time")}</dd>
      </div>
      <div id="total-first-pass">
        <dt>First-pass reviews</dt>
        <dd><b>${reviews.reviewed() == 0 ? "–" : ReportWords.rate(reviews)}</b> ${reviews.reviewed() == 0 ? "no first review ended" : reviews.passed() + " of " + ReportWords.count(reviews.reviewed(), "ticket")}</dd>
      </div>
    </dl>

    <section id="report-needs" aria-labelledby="report-needs-title">
      <h2 id="report-needs-title">Needs you</h2>
      @if(needing == 0)
        <p class="muted">Nothing needs you.</p>
      @endif
      @if(!page.troubles().isEmpty())
        <ul class="entries">
          @for(Trouble trouble : page.troubles())
            <li class="trouble">
              <a href="${Links.project(trouble.project())}">${trouble.project()}</a>
              @template.age(since = trouble.since(), frame = page.frame)
              <p>${Format.line(trouble.text(), 300)}</p>
            </li>
          @endfor
        </ul>
      @endif
      @template.reportFold(id = "more-needs", count = report.needsPerson().size(), part = (from, to) -> @`
        @template.reportNeeds(page = page, tickets = report.needsPerson().subList(from, to))
      `)
    </section>

    <section id="report-finished" aria-labelledby="report-finished-title">
      <h2 id="report-finished-title">Finished</h2>
      @if(finished.isEmpty())
        <p class="muted">Nothing finished in this period.</p>
      @endif
      @template.reportFold(id = "more-finished", count = finished.size(), part = (from, to) -> @`
        @template.reportEndings(page = page, endings = finished.subList(from, to))
      `)
      @if(!canceled.isEmpty())
        <div id="report-canceled">
          <h3>Canceled</h3>
          @template.reportFold(id = "more-canceled", count = canceled.size(), part = (from, to) -> @`
            @template.reportEndings(page = page, endings = canceled.subList(from, to))
          `)
        </div>
      @endif
    </section>

    @template.reportDays(page = page)

    @if(page.total.jobs() + page.total.runningJobs() > 0)
      <section id="report-stages" aria-labelledby="report-stages-title">
        <h2 id="report-stages-title">Cost by stage</h2>
        @template.reportCosts(heading = "Stage", rows = page.stages())
      </section>
      <section id="report-models" aria-labelledby="report-models-title">
        <h2 id="report-models-title">Cost by model</h2>
        @template.reportCosts(heading = "Model", rows = page.models())
      </section>
      !{List<ReportPage.Row> tickets = page.tickets();}
      <section id="report-tickets" class="whole" aria-labelledby="report-tickets-title">
        <h2 id="report-tickets-title">Cost by ticket</h2>
        @template.reportFold(id = "more-tickets", count = tickets.size(), part = (from, to) -> @`
          @template.reportCosts(heading = "Ticket", rows = tickets.subList(from, to))
        `)
      </section>
    @endif

    @if(times.isPresent())
      <section id="report-times" aria-labelledby="report-times-title">
        <h2 id="report-times-title">Time to merge</h2>
        <p>The median is <b>${Figures.duration(times.get().median())}</b>. ${ReportWords.spread(times.get())}.</p>
        <table class="bars counted">
          <thead><tr><th scope="col">From the first job to the merge</th><td></td><th scope="col">Tickets</th></tr></thead>
          <tbody>
            @for(ReportPage.Bin bin : page.mergeTimes())
              <tr><th scope="row">${bin.label()}</th>@template.reportBar(share = bin.share())<td>${bin.count()}</td></tr>
            @endfor
          </tbody>
        </table>
      </section>
    @endif
    @if(reviews.reviewed() > 0)
      !{double passed = (double) reviews.passed() / reviews.reviewed();}
      <section id="report-reviews" aria-labelledby="report-reviews-title">
        <h2 id="report-reviews-title">First-pass review rate</h2>
        <p><b>${ReportWords.rate(reviews)}</b>: ${ReportWords.passes(reviews)}, with every lens.</p>
        <table class="bars counted">
          <thead><tr><th scope="col">First round</th><td></td><th scope="col">Tickets</th></tr></thead>
          <tbody>
            <tr class="finished"><th scope="row">Passed</th>@template.reportBar(share = passed)<td>${reviews.passed()}</td></tr>
            <tr class="turn"><th scope="row">Blocked by a finding</th>@template.reportBar(share = 1 - passed)<td>${reviews.reviewed() - reviews.passed()}</td></tr>
          </tbody>
        </table>
      </section>
    @endif
  </div>
  <script type="module" src="/assets/report.js"></script>
`)
