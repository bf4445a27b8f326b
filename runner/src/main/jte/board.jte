@import dev.sluice.runner.internal.display.Figures
@import dev.sluice.workflow.Spend
@param BoardPage page
@template.frame(frame = page.frame(), title = "Sluice", content = @`
  <h1 class="unseen">Board</h1>
  <div class="overview">
    <nav class="counts" aria-label="Show">
      @for(View.Group group : View.Group.values())
        !{long count = page.count(group);}
        <a id="show-${group.id()}" href="${page.view().showing(group)}" class="${count == 0 ? "none" : group.id()}" aria-current="${group == page.view().group() ? "true" : null}" data-view><b>${count}</b> ${group.label}</a>
      @endfor
    </nav>
    !{Spend spend = page.spend();}
    <p class="spent">
      @if(Figures.cost(spend).isEmpty())
        Nothing spent
      @else
        <b>${Figures.cost(spend)}</b> spent@if(spend.usd() > 0 && spend.tokens() > 0) · ${Figures.tokens(spend.tokens())}@endif
      @endif
    </p>
    <form id="search" role="search" action="/">
      <input type="hidden" name="show" value="${page.view().group().id()}">
      <input id="q" type="search" name="q" value="${page.view().search()}" placeholder="Filter cards" aria-label="Filter cards" aria-keyshortcuts="/" autocomplete="off">
    </form>
  </div>
  @if(!page.alerts().isEmpty())
    <details id="alerts" class="alerts">
      <summary><b>Latest alert</b> <span>${page.alerts().get(0).text()}</span></summary>
      <ol>
        @for(Activity.Alert alert : page.alerts())
          <li>@template.age(since = alert.at(), frame = page.frame()) <b>${alert.project()}</b> <span>${alert.text()}</span></li>
        @endfor
      </ol>
    </details>
  @endif
  @for(Layout layout : page.layouts())
    @template.project(page = page, layout = layout)
  @endfor
  <script type="module" src="/assets/board.js"></script>
`)
