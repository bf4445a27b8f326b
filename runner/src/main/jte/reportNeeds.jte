@import dev.sluice.runner.TicketStatus
@import dev.sluice.runner.internal.display.Tone
@param ReportPage page
@param java.util.List<TicketStatus> tickets
<ul class="entries">
  @for(TicketStatus ticket : tickets)
    <li class="${Tone.of(ticket).css()}">
      <a href="${Links.ticket(ticket.project(), ticket.key())}"><span class="key">${page.key(ticket.project(), ticket.key())}</span> ${Format.line(ticket.title(), 120)}</a>
      @template.age(since = ticket.since(), frame = page.frame)
      <p>Waits for ${Format.brief(ticket.waitingFor().orElse("a person"), 240)}</p>
    </li>
  @endfor
</ul>
