@import dev.sluice.runner.internal.display.Figures
@param BoardPage page
!{var needs = page.needs();}
@if(!needs.isEmpty())
  !{long total = page.count(View.Group.PERSON);}
  <section id="needs" class="needs" aria-labelledby="needs-heading">
    <header>
      <h2 id="needs-heading">Needs you</h2>
      @if(total > needs.size() && page.view.group() != View.Group.PERSON)
        <a id="all-needs" href="${page.view.showing(View.Group.PERSON)}" data-view>Show all ${total}</a>
      @endif
    </header>
    <ol>
      @for(Need need : needs)
        !{Tile tile = need.tile();}
        <li id="need:${tile.path()}"><a id="open:${tile.path()}" class="need ${tile.tone().css()}" href="${tile.path()}">
          @template.state(tile = tile)
          <span class="what"><span class="key">@if(page.layouts.size() > 1)${tile.project()} @endif${tile.key()}</span> <b dir="auto">${Format.line(tile.title(), 200)}</b> @template.priority(tile = tile)@if(need.alike() > 0) <span class="tag">and ${need.alike()} more</span>@endif</span>
          <span class="why">${tile.reason()}</span>
          <span class="figures"><span class="cost">${Figures.cost(tile.spend())}</span> @template.age(since = tile.since(), frame = page.frame)</span>
          <span class="button">${need.verb()}</span>
        </a></li>
      @endfor
    </ol>
  </section>
@endif
