@param Tile tile
@param String action
@param String label
@param String style = null
@param String question = null
<form id="${action}" method="post" action="${tile.path()}" data-confirm="${question}">
  <input type="hidden" name="action" value="${action}">
  <button class="${style}">${label}</button>
</form>
