@param BoardPage page
!{Stack matches = page.matches();}
<section id="matches" class="matches" aria-labelledby="matches-heading">
  <header>
    <h2 id="matches-heading" aria-live="polite">${matches.total() == 0 ? "No card matches" : matches.total() == 1 ? "1 card matches" : matches.total() + " cards match"}</h2>
    <a id="unfilter" href="${page.view.unfiltered()}" data-view>Back to the columns</a>
  </header>
  <ol>
    @for(Tile tile : matches.shown())
      @template.card(tile = tile, page = page)
    @endfor
  </ol>
  @template.more(stack = matches, view = page.view)
</section>
