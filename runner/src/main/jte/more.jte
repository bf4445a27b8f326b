@param Stack stack
@param View view
@if(stack.isFolded() || stack.unfolded())
  <a id="more:${stack.id()}" class="more" href="${view.unfolding(stack.isFolded() ? stack.id() : "")}" data-view>${stack.isFolded() ? "Show all " + stack.total() : "Show fewer"}</a>
@endif
