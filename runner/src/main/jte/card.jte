@import dev.sluice.runner.internal.display.Figures
@param Tile tile
@param BoardPage page
!{boolean movable = page.isMovable(tile); boolean found = page.view.isSearch();}
<li id="at:${tile.path()}" class="slot">
<a id="${tile.path()}" class="card ${tile.tone().css()}" href="${tile.path()}" data-movable="${movable ? tile.project() : null}" data-in="${movable ? tile.column() : null}">
<span class="line"><span class="key">${tile.key()}</span> @template.priority(tile = tile) <span class="cost">${Figures.cost(tile.spend())}</span> @template.age(since = tile.since(), frame = page.frame)</span>
<span class="title" dir="auto">${Format.line(tile.title(), 200)}</span>
@if(found)
  @for(String excerpt : page.search.excerpt(tile).stream().toList())<q class="excerpt" dir="auto">${excerpt}</q>@endfor
  <span class="place">@if(page.layouts.size() > 1)${tile.project()} / @endif${tile.column()}</span>
@endif
@if(!tile.reason().isEmpty())
  <span class="wait">${tile.reason()}</span>
@endif
@template.state(tile = tile)
</a>
@if(movable)
  <button id="move:${tile.path()}" class="mover" aria-label="Move ${tile.key()}" aria-haspopup="dialog" title="Move (M)"></button>
@endif
@if(tile.strayed())
  <form id="stray:${tile.path()}" class="stray" method="post" action="${tile.path()}">
    <input type="hidden" name="action" value="stop">
    <p>Moving the card didn't stop its agent, which is still working and spending.</p>
    <button id="stop:${tile.path()}" class="danger">Stop the agent</button>
  </form>
@endif
</li>
