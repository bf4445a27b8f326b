@import dev.sluice.runner.internal.display.Figures
@import dev.sluice.runner.JobStatus
@param LogPanel panel
!{var jobs = panel.jobs(); LogTail log = panel.log(); Tile tile = panel.tile();}
<section id="log" class="panel">
  <h2>Agent output</h2>
  <nav class="jobs" aria-label="Jobs">
    @for(JobStatus job : jobs)
      <a id="job-${job.number()}" href="${tile.path()}?job=${job.number()}" title="Started ${Format.time(job.startedAt())}" aria-current="${job.number() == log.job().number() ? "true" : null}" data-view>
        <span>${job.number()}</span> ${Format.label(job.task())}
        <span>${job.running() ? "running" : Figures.cost(job.spend())}</span>
      </a>
    @endfor
  </nav>
  @for(LogTail.Part part : log.parts())
    <figure id="log:${log.job().number()}:${part.name()}">
      <figcaption>${part.name()}@if(part.cut()) · the last ${LogTail.BYTES / 1024} KB; <code>sluice logs</code> prints it all@endif</figcaption>
      <pre tabindex="0" data-follow>${part.text()}</pre>
    </figure>
  @else
    <p class="muted">${log.job().running() ? "This job has printed nothing yet." : "This job printed nothing, or its output has been cleaned up."}</p>
  @endfor
</section>
