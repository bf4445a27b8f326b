@import dev.sluice.runner.WorkerStatus
@param BoardPage page
@if(!page.workers.isEmpty())
  <section id="workers" class="workers" aria-labelledby="workers-heading">
    <h2 id="workers-heading">Workers</h2>
    <ul>
      @for(WorkerStatus worker : page.workers)
        !{String state = worker.state().name().toLowerCase(java.util.Locale.ROOT);}
        <li id="worker:${worker.name()}" data-state="${state}">
          <p><b>${worker.name()}</b> <span class="worker-state">${state}</span>@if(worker.slots() > 0) <span>${worker.jobs().size()} of ${worker.slots()}</span>@endif</p>
          @if(!worker.jobs().isEmpty())
            <p>
              @for(WorkerStatus.Job job : worker.jobs())
                <a href="${Links.ticket(job.project(), job.key())}">${page.layouts.size() > 1 ? job.project() + " " + job.key() : job.key()}</a>
              @endfor
            </p>
          @endif
          @if(worker.trouble().isPresent())
            <p class="worker-trouble" dir="auto">${Format.line(worker.trouble().get(), 300)}</p>
          @endif
        </li>
      @endfor
    </ul>
  </section>
@endif
