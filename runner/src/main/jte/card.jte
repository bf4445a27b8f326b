@import dev.sluice.runner.internal.display.Figures
@param Tile tile
@param Frame frame
@param boolean movable
<li><a id="${tile.path()}" class="card ${tile.tone().css()}" href="${tile.path()}" data-movable="${movable ? "true" : null}">
  <span class="line"><span class="key">${tile.key()}</span> <span class="cost">${Figures.cost(tile.spend())}</span> @template.age(since = tile.since(), frame = frame)</span>
  <span class="title" dir="auto">${Format.line(tile.title(), 200)}</span>
  @if(tile.waitingFor().isPresent())
    <span class="wait" title="${Format.line(tile.waitingFor().get(), 300)}">Waiting for ${Format.line(tile.waitingFor().get(), 300)}</span>
  @endif
  @template.state(tile = tile)
</a></li>
