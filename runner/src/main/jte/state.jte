@param Tile tile
<span class="state${tile.busy() ? " busy" : ""}">${tile.label()}</span>
