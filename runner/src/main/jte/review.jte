@import dev.sluice.runner.internal.agent.Words
@import dev.sluice.port.Finding
@param ReviewPanel panel
@if(!panel.findings().isEmpty())
        <section id="findings" class="panel">
          <h2>Review findings</h2>
          <ul class="findings">
            @for(Finding finding : panel.findings())
              <li class="${finding.blocking() ? "trouble" : "parked"}">
                <h3><span class="state">${finding.blocking() ? "Blocking" : "Minor"}</span> ${Format.line(finding.title(), 300)}</h3>
                <p class="prose">${Words.cut(finding.detail(), 10_000)}</p>
              </li>
            @endfor
          </ul>
        </section>
@endif
