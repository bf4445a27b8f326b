@param TicketPage page
!{Tile tile = page.tile(); MergeOffer offer = page.merge().orElseThrow();}
@if(offer.objection().isEmpty() || offer.isUnderWay())
  <form id="merge" method="post" action="${tile.path()}" data-confirm="${page.mergeQuestion(false)}">
    <input type="hidden" name="action" value="merge">
    <input type="hidden" name="head" value="${offer.pr().head()}">
    <input type="hidden" name="despiteHold" value="${String.valueOf(offer.hold().isPresent())}">
    <button class="${offer.isReady() ? "primary" : null}" disabled="${offer.isUnderWay()}">${offer.isUnderWay() ? "Merging…" : offer.hold().isPresent() ? "Merge all the same" : "Merge"}</button>
  </form>
@endif
@if(offer.offersForce())
  <form id="force" method="post" action="${tile.path()}" data-confirm="${page.mergeQuestion(true)}">
    <input type="hidden" name="action" value="merge">
    <input type="hidden" name="head" value="${offer.pr().head()}">
    <input type="hidden" name="force" value="true">
    <button class="danger">Merge anyway</button>
  </form>
@endif
