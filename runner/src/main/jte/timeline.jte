@import dev.sluice.runner.Transition
@param TicketPage page
!{Journal journal = page.journal();}
<section id="timeline" class="panel">
  <header class="heading">
    <h2>What happened</h2>
    <a id="journal-rows" href="${page.tile().path()}${journal.rows() ? "" : "?journal=rows"}" data-view>${journal.rows() ? "Hide" : "Show"} the machine's rows</a>
  </header>
  @if(journal.rows() && !page.explanation().get().guards().isEmpty())
    <ul id="guards" class="detail">
      @for(String guard : page.explanation().get().guards())
        <li>Held now: ${guard}</li>
      @endfor
    </ul>
  @endif
  <ol class="timeline">
    @for(Journal.Line line : journal.lines())
      !{Transition entry = line.entry();}
      !{boolean moved = !entry.fromState().equals(entry.toState());}
      <li id="step-${line.number()}" class="${moved ? "moved " + page.tone(entry.toState()).css() : null}">
        <p class="told" dir="auto">${entry.story()}</p>
        <time datetime="${entry.at().toString()}">${Format.time(entry.at())}</time>
        @if(journal.rows())
          <p class="detail"><code>${entry.row()}</code> on <code>${entry.event()}</code>@if(moved), to <code>${entry.toState()}</code>@endif. ${entry.detail()}</p>
          @if(!entry.effects().isEmpty())
            <p class="effects">${Format.line(String.join(" · ", entry.effects()), 500)}</p>
          @endif
        @endif
      </li>
    @else
      <li><p class="detail">Nothing has happened yet.</p></li>
    @endfor
  </ol>
  @if(journal.earlier() > 0)
    <a id="journal-all" href="${page.tile().path()}?journal=all" data-view>Show ${journal.earlier()} more</a>
  @endif
</section>
