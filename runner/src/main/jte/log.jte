@import dev.sluice.runner.internal.display.Figures
@import dev.sluice.runner.internal.log.JobLog
@import dev.sluice.runner.JobStatus
@param LogPanel panel
!{int shown = panel.job().number();}
<section id="log" class="panel" data-source="${panel.source()}" data-job="${shown}" data-running="${panel.job().running() ? "true" : null}">
  <header class="log-head">
    <h2>Agent output</h2>
    @if(!panel.panes().isEmpty())
      <a id="log-raw" href="${panel.source()}/raw" title="All that this job printed, as text">Raw output</a>
    @endif
  </header>
  <nav id="log-jobs" class="log-jobs" aria-label="Jobs">
    @for(JobStatus job : panel.jobs())
      <a id="job-${job.number()}" href="${panel.tile().path()}?job=${job.number()}" title="Started ${Format.time(job.startedAt())}${job.worker().map(" on "::concat).orElse("")}" aria-current="${job.number() == shown ? "true" : null}" data-view>
        <span>${job.number()}</span> ${Format.label(job.task())}
        @if(job.running())
          <span class="log-live">running</span>
        @elseif(JobLog.hasFailed(job))
          <span class="log-bad">failed</span>
        @endif
        <span>${Figures.cost(job.spend())}</span>
      </a>
    @endfor
  </nav>
  @for(String error : panel.errors())
    <p id="log-${shown}-error" class="log-failure prose" dir="auto"><b>Failed:</b> ${error}</p>
  @endfor
  @for(LogPanel.Pane pane : panel.panes())
    <details id="log-${shown}-${pane.name()}" class="log-file" open="${pane.open()}">
      <summary>${pane.title()} <span>${panel.job().running() ? "" : pane.size()}</span></summary>
      <div id="log-${shown}-${pane.name()}-reader" class="log-reader" data-file="${pane.name()}" data-keep>
        <div class="log-box" tabindex="0" role="region" aria-label="${pane.title()}">@if(pane.end().isPresent())@template.logstretch(stretch = pane.end().get())@endif</div>
        <div class="log-bar">
          <button type="button" class="log-failed" hidden></button>
          <span class="log-seek" hidden>
            <button type="button" class="log-start">Start</button>
            <input type="range" min="0" max="1000" aria-label="Place in the output">
            <button type="button" class="log-end">End</button>
          </span>
          <span class="log-fault" role="status"></span>
          <noscript>Of a long output, only the end is shown here.</noscript>
        </div>
      </div>
    </details>
  @else
    <p class="muted">${panel.job().running() ? "This job has printed nothing yet." : "This job printed nothing, or its output has been cleaned up."}</p>
  @endfor
  @if(panel.answer().isPresent())
    <div id="log-${shown}-answer">@template.logentry(entry = panel.answer().get())</div>
  @endif
</section>
