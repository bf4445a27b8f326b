@import dev.sluice.runner.internal.agent.Words
@import dev.sluice.runner.internal.display.Tone
@import dev.sluice.workflow.Command
@param TicketPage page
!{Tile tile = page.tile();}
<section id="next" class="panel next ${tile.tone().css()}">
  <h2 class="unseen">What happens next</h2>
  <p id="waiting" class="waiting prose">${tile.waitingFor().map(wait -> "Waiting for " + Words.cut(wait, 10_000)).orElse("Nothing is left to do.")}</p>
  @if(page.takes(Command.REPLY))
    <form id="reply" method="post" action="${tile.path()}">
      <input type="hidden" name="action" value="reply">
      <label>Your reply <textarea id="reply-text" name="text" rows="3" required placeholder="Guidance for the agent's next run"></textarea></label>
      <button class="primary">Send reply</button>
    </form>
  @endif
  @if(page.takes(Command.REVISE))
    <details id="revise">
      <summary>Send the pull request back to the agent</summary>
      <form method="post" action="${tile.path()}">
        <input type="hidden" name="action" value="revise">
        <label>What should change <textarea id="revise-text" name="text" rows="3" required></textarea></label>
        <button>Send back</button>
      </form>
    </details>
  @endif
  @if(page.explanation().isPresent())
    @template.reasons(id = "options", heading = "What would move it", items = page.explanation().get().options(), open = tile.tone() != Tone.WORKING)
    @template.reasons(id = "guards", heading = "The guards that hold it", items = page.explanation().get().guards(), open = false)
  @endif
  @if(page.merge().isPresent())
    !{MergeOffer offer = page.merge().get();}
    @if(offer.objection().isPresent())
      <p id="objection" class="objection">Not ready to merge: ${offer.objection().get()}.</p>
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
      !{MergeOffer offer = page.merge().get();}
      <form id="merge" method="post" action="${tile.path()}" data-confirm="${page.mergeQuestion(false)}">
        <input type="hidden" name="action" value="merge">
        <input type="hidden" name="head" value="${offer.pr().head()}">
        <button class="${tile.tone() == Tone.TURN && !offer.offersForce() && !offer.isUnderWay() ? "primary" : null}" disabled="${offer.isUnderWay()}">${offer.isUnderWay() ? "Merging…" : "Merge"}</button>
      </form>
      @if(offer.offersForce())
        <form id="force" method="post" action="${tile.path()}" data-confirm="${page.mergeQuestion(true)}">
          <input type="hidden" name="action" value="merge">
          <input type="hidden" name="head" value="${offer.pr().head()}">
          <input type="hidden" name="force" value="true">
          <button class="danger">Merge anyway</button>
        </form>
      @endif
    @endif
    @if(page.takes(Command.RETRY))
      <form id="retry" method="post" action="${tile.path()}">
        <input type="hidden" name="action" value="retry">
        <button>Retry</button>
      </form>
    @endif
    @if(page.takes(Command.APPROVE))
      <form id="approve" method="post" action="${tile.path()}" data-confirm="${page.approvalQuestion()}">
        <input type="hidden" name="action" value="approve">
        <button class="${tile.tone() == Tone.TURN ? "primary" : null}">Approve</button>
      </form>
    @endif
    @if(page.takes(Command.STOP))
      <form id="stop" method="post" action="${tile.path()}" data-confirm="Stop ${tile.key()}? Any job is ended, and the ticket is parked.">
        <input type="hidden" name="action" value="stop">
        <button class="danger">Stop</button>
      </form>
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
