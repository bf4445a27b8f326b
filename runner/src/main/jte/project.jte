@import dev.sluice.runner.internal.display.Figures
@param BoardPage page
@param Layout layout
!{var stacks = page.stacks(layout);}
<section id="project:${layout.name()}" class="project" aria-label="${layout.name()}" data-newest="${layout.hasLocalBoard() ? page.newest(layout).orElse(null) : null}">
  <header>
    <h2>${layout.name()}</h2>
    <span class="tag">${Format.label(layout.project().declaredWorkflow().machine().name())}</span>
    @if(!layout.project().enabled())
      <span class="tag">Disabled</span>
    @endif
    @if(page.layouts.size() > 1)
      <span class="muted">${Figures.cost(page.spend(layout))}</span>
    @endif
    @if(layout.hasLocalBoard())
      <details id="add:${layout.name()}" class="add">
        <summary class="button primary">Add a card</summary>
        <form method="post" action="${Links.project(layout.name())}">
          <label>Title <input name="title" required autocomplete="off" data-draft="title ${layout.name()}"></label>
          <label>Description <textarea name="body" rows="5" placeholder="What should the agent do?" data-draft="body ${layout.name()}"></textarea></label>
          <div class="row">
            <label>Column
              <select name="column">
                @for(String column : layout.columns())
                  <option value="${column}" selected="${column.equals(layout.startColumn())}">${column}</option>
                @endfor
              </select>
            </label>
            <label>Priority
              <select name="priority">
                @for(Priority priority : Priority.values())
                  <option value="${priority.number}" selected="${priority == Priority.NONE}">${priority.label()}</option>
                @endfor
              </select>
            </label>
            <button class="primary">Add</button>
          </div>
        </form>
      </details>
    @endif
  </header>
  @if(!page.hasCards(layout) && page.blindness(layout).isPresent())
    <p id="empty:${layout.name()}" class="empty trouble"><strong>This board may have cards that Sluice can't see.</strong> ${Format.line(page.blindness(layout).get(), 600)}</p>
  @elseif(!page.hasCards(layout))
    <p id="empty:${layout.name()}" class="empty"><strong>No cards yet.</strong>
      ${layout.hasLocalBoard() ? "Add one to" : "On the project's board, put one in"} ${layout.startColumn()}, and an agent starts on it.
    </p>
  @else
    <nav id="jump:${layout.name()}" class="jump" aria-label="Columns of ${layout.name()}">
      @for(Stack stack : stacks)
        @if(stack.total() > 0)
          <a href="#${Links.encode(stack.id())}">${stack.name()} <b>${stack.total()}</b></a>
        @endif
      @endfor
    </nav>
  @endif
  <div id="columns:${layout.name()}" class="columns">
    @for(Stack stack : stacks)
      <section id="${stack.id()}" class="column${stack.total() == 0 ? " vacant" : ""}${layout.workflowColumns().contains(stack.name()) ? "" : " spare"}" aria-label="${stack.name()}" data-column="${stack.name()}">
        <h3>${stack.name()} <span>${stack.total()}</span></h3>
        <ol id="cards:${stack.id()}">
          @for(Tile tile : stack.shown())
            @template.card(tile = tile, page = page)
          @endfor
        </ol>
        @template.more(stack = stack, view = page.view)
      </section>
    @endfor
  </div>
</section>
