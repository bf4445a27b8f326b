@import dev.sluice.runner.internal.display.Figures
@param BoardPage page
@param Layout layout
!{var stacks = page.stacks(layout);}
<section id="project:${layout.name()}" class="project" aria-label="${layout.name()}">
  <header>
    <h2>${layout.name()}</h2>
    <span class="tag">${Format.label(layout.project().declaredWorkflow().machine().name())}</span>
    @if(!layout.project().enabled())
      <span class="tag">Disabled</span>
    @endif
    @if(page.layouts().size() > 1)
      <span class="muted">${Figures.cost(page.spend(layout))}</span>
    @endif
    @if(layout.hasLocalBoard())
      <details id="add:${layout.name()}" class="add">
        <summary class="button primary">Add a card</summary>
        <form method="post" action="${Links.project(layout.name())}">
          <label>Title <input name="title" required autocomplete="off"></label>
          <label>Description <textarea name="body" rows="5" placeholder="What should the agent do?"></textarea></label>
          <div class="row">
            <label>Column
              <select name="column">
                @for(String column : layout.columns())
                  <option value="${column}" selected="${column.equals(layout.startColumn())}">${column}</option>
                @endfor
              </select>
            </label>
            <button class="primary">Add</button>
          </div>
        </form>
      </details>
    @endif
  </header>
  @if(!page.hasCards(layout))
    <p id="empty:${layout.name()}" class="empty"><strong>No cards yet.</strong>
      ${layout.hasLocalBoard() ? "Add one to" : "On the project's board, put one in"} ${layout.startColumn()}, and an agent starts on it.
    </p>
  @elseif(stacks.stream().allMatch(stack -> stack.total() == 0))
    <p id="empty:${layout.name()}" class="empty"><strong>No card matches.</strong> <a href="/">Show them all</a></p>
  @else
    <nav id="jump:${layout.name()}" class="jump" aria-label="Columns of ${layout.name()}">
      @for(BoardPage.Stack stack : stacks)
        @if(stack.total() > 0)
          <a href="#${Links.encode(stack.id())}">${stack.name()} <b>${stack.total()}</b></a>
        @endif
      @endfor
    </nav>
  @endif
  <div id="columns:${layout.name()}" class="columns">
    @for(BoardPage.Stack stack : stacks)
      <section id="${stack.id()}" class="column${stack.total() == 0 ? " vacant" : ""}${stack.spare() ? " spare" : ""}" aria-label="${stack.name()}" data-column="${stack.name()}">
        <h3>${stack.name()} <span>${stack.total()}</span></h3>
        <ol>
          @for(Tile tile : stack.shown())
            @template.card(tile = tile, frame = page.frame(), movable = layout.hasLocalBoard())
          @endfor
        </ol>
        @if(stack.total() > BoardPage.CARDS_PER_COLUMN)
          !{boolean folded = stack.total() > stack.shown().size();}
          <a id="more:${stack.id()}" class="more" href="${page.view().unfolding(folded ? stack.id() : "")}" data-view>${folded ? "Show all " + stack.total() : "Show fewer"}</a>
        @endif
      </section>
    @endfor
  </div>
</section>
