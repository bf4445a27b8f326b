@import dev.sluice.runner.Transition
@param TicketPage page
!{var steps = page.timeline();}
<section id="timeline" class="panel">
  <h2>Timeline</h2>
  <ol class="timeline" reversed>
    @for(int i = 0; i < Math.min(steps.size(), TicketPage.LONGEST_TIMELINE); i++)
      !{Transition step = steps.get(i);}
      !{boolean moved = !step.fromState().equals(step.toState());}
      <li id="step-${steps.size() - i}" class="${moved ? "moved " + page.tone(step.toState()).css() : null}">
        <p>
          <b>${Format.sentence(step.row())}</b>
          @if(moved)
            <span class="state">${Format.label(step.toState())}</span>
          @endif
          <time datetime="${step.at().toString()}">${Format.time(step.at())}</time>
        </p>
        @if(!step.event().equals("pulse"))
          <p class="detail">${step.detail()}</p>
        @endif
        @if(!step.effects().isEmpty())
          <p class="effects">${Format.line(String.join(" · ", step.effects()), 500)}</p>
        @endif
      </li>
    @else
      <li><p class="detail">Nothing has happened yet.</p></li>
    @endfor
  </ol>
  @if(steps.size() > TicketPage.LONGEST_TIMELINE)
    <p class="muted"><code>sluice history</code> prints the ${steps.size() - TicketPage.LONGEST_TIMELINE} earlier entries too.</p>
  @endif
</section>
