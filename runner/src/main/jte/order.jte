@param Tile tile
@param String action
@param String label
@param String style = null
@param String question = null
@param String commit = null
<form id="${action}" method="post" action="${tile.path()}" data-confirm="${question}">
  <input type="hidden" name="action" value="${action}">
  @if(commit != null)<input type="hidden" name="commit" value="${commit}">@endif
  <button class="${style}">${label}</button>
</form>
