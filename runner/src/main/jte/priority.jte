@param Tile tile
@if(tile.priority() != Priority.NONE && !tile.isFinished())<span class="priority ${tile.priority().css()}" title="Priority">${tile.priority().label()}</span>@endif
