@param Tile tile
<span class="state${tile.busy() ? " busy" : ""}">${Format.label(tile.state())}</span>
