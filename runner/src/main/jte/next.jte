@import dev.sluice.runner.Advice
@import dev.sluice.runner.internal.display.Tone
@import dev.sluice.workflow.Command
@param TicketPage page
!{Tile tile = page.tile();}
<section id="next" class="panel next ${tile.tone().css()}">
  <h2 class="unseen">What happens next</h2>
  <p id="waiting" class="waiting">${page.status().map(it -> it.awaited()).orElse(tile.waitingFor()).map(wait -> "Waiting for " + wait).or(() -> tile.dropped().map(why -> Format.sentence(why) + ".")).orElse("Nothing is left to do.")}</p>
  @if(tile.strayed())
    <p id="strayed" class="objection">Moving the card to ${tile.column()} didn't stop its agent, which is still working and spending. Stop ends it.</p>
  @endif
  @if(page.message().isPresent())
    <blockquote id="message" class="message prose${page.hasFailure() ? " failure" : ""}" tabindex="${page.hasFailure() ? "0" : null}" dir="auto">${page.message().get()}</blockquote>
  @endif
  @if(page.takes(Command.APPROVE) && page.hidesWhatIsApproved())
    <p id="to-approve">The pull request lacks the work that waits for approval. <a href="${page.review().get().addressOf(DiffScope.UNPUSHED)}#changes">Read it first</a></p>
  @endif
  @if(page.takes(Command.REPLY))
    !{String question = TicketPage.question(page.status().get());}
    <form id="reply" method="post" action="${tile.path()}">
      <input type="hidden" name="action" value="reply">
      <input type="hidden" name="question" value="${question}">
      <label>Your reply <textarea id="reply-text" name="text" rows="3" required placeholder="Guidance for the agent's next run" data-draft="reply ${question}"></textarea></label>
      <button class="${page.hasFailure() ? null : "primary"}">Send reply</button>
    </form>
  @endif
  <div id="drafts" class="drafts" data-keep></div>
  @if(page.takes(Command.REVISE))
    <details id="revise">
      <summary>Send the pull request back to the agent</summary>
      <form method="post" action="${tile.path()}">
        <input type="hidden" name="action" value="revise">
        <label>What should change <textarea id="revise-text" name="text" rows="3" required data-draft="revise"></textarea></label>
        <button>Send back</button>
      </form>
    </details>
  @endif
  @if(!page.advice().isEmpty())
    <details id="options" class="reasons" open="${tile.tone() == Tone.TROUBLE || tile.tone() == Tone.PARKED}">
      <summary>What you can do</summary>
      <ul>
        @for(Advice advice : page.advice())
          <li><span>${TicketPage.label(advice)}:</span> ${advice.outcome()}.</li>
        @endfor
      </ul>
    </details>
  @endif
  @if(page.merge().isPresent())
    !{MergeOffer offer = page.merge().get();}
    @if(offer.objection().isPresent())
      <p id="objection" class="objection">Not ready to merge: ${offer.objection().get()}.</p>
    @elseif(offer.hold().isPresent())
      <p id="merge-hold" class="muted">${offer.hold().get()}, so think twice before you merge.</p>
    @endif
    @if(offer.hasFailed())
      <figure id="merge-outcome">
        <figcaption>The last merge that was asked for, of ${Format.line(offer.attempt().get().head(), 40)}</figcaption>
        <pre tabindex="0">${offer.attempt().get().text()}</pre>
      </figure>
    @elseif(offer.attempt().isPresent())
      <p id="merge-progress" role="status">${offer.attempt().get().text()}</p>
    @endif
  @endif
  <div id="actions" class="actions">
    @if(page.merge().isPresent())
      @template.merge(page = page)
    @endif
    @if(page.takes(Command.RETRY))
      @template.order(tile = tile, action = "retry", label = "Retry", style = tile.tone() == Tone.TROUBLE ? "primary" : null)
    @endif
    @if(page.takes(Command.APPROVE))
      @template.order(tile = tile, action = "approve", label = "Approve", style = tile.tone() == Tone.TURN ? "primary" : null, question = page.approvalQuestion(), commit = page.toApprove().orElse(null))
    @endif
    @if(page.takes(Command.STOP))
      @template.order(tile = tile, action = "stop", label = "Stop", style = "danger", question = "Stop " + tile.key() + "? Any job is ended, and the ticket is parked.")
    @endif
    @if(page.layout().hasLocalBoard())
      <form id="move" method="post" action="${tile.path()}">
        <input type="hidden" name="action" value="move">
        <select name="column" aria-label="The column to move the card to" required>
          <option value="">Move to…</option>
          @for(String column : page.layout().columns())
            <option value="${column}" disabled="${column.equals(tile.column())}">${column}</option>
          @endfor
        </select>
        <button>Move</button>
      </form>
    @endif
  </div>
</section>
