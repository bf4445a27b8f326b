@import dev.sluice.runner.internal.display.Figures
@import dev.sluice.workflow.Spend
@param BoardPage page
!{View view = page.view;}
@template.frame(frame = page.frame, title = view.project().isEmpty() ? "Sluice" : view.project() + " · Sluice", content = @`
  <h1 class="unseen">Board</h1>
  <div id="overview" class="overview">
    <nav class="counts" aria-label="Show">
      @for(View.Group group : View.Group.values())
        !{long count = page.count(group);}
        <a id="show-${group.id()}" href="${view.showing(group)}" class="${count == 0 ? "none" : group.id()}" title="${group.meaning}" aria-current="${group == view.group() ? "true" : null}" data-view><b>${count}</b> ${group.label}</a>
      @endfor
    </nav>
    !{Spend spend = page.spend();}
    <p class="spent">
      @if(Figures.cost(spend).isEmpty())
        Nothing spent
      @else
        <b>${Figures.cost(spend)}</b> spent@if(spend.usd() > 0 && spend.tokens() > 0)<span> · ${Figures.tokens(spend.tokens())}</span>@endif
      @endif
    </p>
    <form id="search" role="search" action="/">
      <input id="q" type="search" name="q" value="${view.search()}" placeholder="Search cards" aria-label="Search cards" aria-keyshortcuts="/" maxlength="200" autocomplete="off" autocapitalize="off" spellcheck="false">
      <input type="hidden" name="show" value="${view.group().id()}">
      <input type="hidden" name="project" value="${view.project()}">
    </form>
  </div>
  @if(page.layouts.size() > 1)
    <nav id="projects" class="projects" aria-label="Projects">
      <a id="all-projects" href="${view.ofProject("")}" aria-current="${view.project().isEmpty() ? "true" : null}" data-view>All projects <b>${page.countOfAllProjects()}</b></a>
      @for(Layout layout : page.layouts)
        <a id="only:${layout.name()}" href="${view.ofProject(layout.name())}" aria-current="${view.project().equals(layout.name()) ? "true" : null}" data-view>${layout.name()} <b>${page.count(layout)}</b></a>
      @endfor
    </nav>
  @endif
  @if(view.isSearch())
    @template.matches(page = page)
  @else
    @template.needs(page = page)
    @template.alerts(page = page)
    @template.workers(page = page)
    @for(Layout layout : page.projects())
      @template.project(page = page, layout = layout)
    @else
      <p id="nothing" class="empty"><strong>${view.group() == View.Group.PERSON ? "No card needs you." : "No card is " + view.group().label.toLowerCase(java.util.Locale.ROOT) + "."}</strong> <a href="${view.unfiltered()}" data-view>Show them all</a></p>
    @endfor
  @endif
  <div id="moving">
    <dialog id="move-menu" class="move-menu" aria-labelledby="move-heading" data-keep><h2 id="move-heading"></h2><div></div></dialog>
    @for(Layout layout : page.layouts)
      @if(layout.hasLocalBoard())
        <datalist id="places:${layout.name()}">@for(String column : layout.columns())<option>${column}</option>@endfor</datalist>
      @endif
    @endfor
  </div>
  <script type="module" src="/assets/board.js"></script>
`)
