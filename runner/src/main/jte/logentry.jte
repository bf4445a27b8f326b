@import dev.sluice.runner.internal.agent.Words
@import dev.sluice.runner.internal.log.LogEntry
@import dev.sluice.runner.internal.log.LogEntry.Kind
@param LogEntry entry
!{String css = "log-" + Words.of(entry.kind()) + (entry.delegated() ? " log-delegated" : "");}
@if(entry.kind() == Kind.TEXT)
  <pre class="${css}"><samp>${entry.text()}</samp></pre>
@elseif(entry.kind() == Kind.SAID)
  <div class="${css} markdown" dir="auto">${Markdown.of(entry.text())}</div>
@elseif(entry.kind() == Kind.ANSWER)
  <div class="${css}">
    <p><b>${entry.label()}:</b> ${entry.subject()}</p>
    @if(!entry.text().isEmpty())
      <div class="markdown" dir="auto">${Markdown.of(entry.text())}</div>
    @endif
  </div>
@elseif(entry.kind() == Kind.ERROR)
  <p class="${css} prose" dir="auto">${entry.text()}</p>
@elseif(entry.step().isEmpty() && entry.text().isEmpty())
  <p class="${css} log-line">@if(!entry.label().isEmpty())<b>${entry.label()}:</b> @endif${entry.subject()}</p>
@else
  !{var step = entry.step().orElse(null);}
  <details class="${css} log-fold" data-step="${step == null ? null : step.id()}" data-state="${step == null ? null : Words.of(step.state())}">
    <summary><b>${entry.label()}</b> <span class="log-subject">${entry.subject()}</span> <span class="log-outcome">${step == null ? "" : step.outcome()}</span></summary>
    @if(entry.kind() == Kind.EDIT && step != null && entry.text().length() < Markdown.LONGEST)
      <pre class="log-given">@for(String line : entry.text().lines().toList())<samp class="${line.startsWith("+") ? "log-added" : line.startsWith("-") ? "log-removed" : null}">${line + "\n"}</samp>@endfor</pre>
    @elseif(!entry.text().isEmpty())
      <pre class="log-given"><samp>${entry.text()}</samp></pre>
    @endif
    @if(step != null && !step.result().isEmpty())
      <pre class="log-result"><samp>${step.result()}</samp></pre>
    @endif
  </details>
@endif
