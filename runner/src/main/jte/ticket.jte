@import dev.sluice.runner.internal.display.Figures
@param TicketPage page
!{Tile tile = page.tile();}
@template.frame(frame = page.frame(), title = tile.key() + " " + Format.line(tile.title(), 80) + " · Sluice", content = @`
  <article class="ticket">
    <header class="${tile.tone().css()}">
      <nav aria-label="Breadcrumb"><a href="/">Board</a> / ${tile.project()} / <span class="key">${tile.key()}</span></nav>
      <h1 dir="auto">${Format.line(tile.title(), 500)}</h1>
      <p>@template.state(tile = tile) <span>for @template.age(since = tile.since(), frame = page.frame())</span></p>
    </header>
    <nav id="sections" class="sections" aria-label="Sections">
      <a href="#next">Next</a>
      @if(page.review().isPresent())<a href="#review">Review</a>@endif
      @if(page.review().flatMap(ReviewPanel::diff).isPresent())<a href="#changes">Changes</a>@endif
      @if(page.card().isPresent())<a href="#discussion">Discussion</a>@endif
      @if(page.log().isPresent())<a href="#log">Output</a>@endif
      @if(tile.isTracked())<a href="#timeline">Journal</a>@endif
      <a href="#facts">Details</a>
    </nav>
    <div class="story">
      @template.next(page = page)
      @if(page.review().isPresent())
        @template.review(panel = page.review().get())
      @endif
      @if(!page.body().isBlank())
        <section id="description" class="panel">
          <h2>Description</h2>
          <div class="markdown" dir="auto">${Markdown.of(page.body())}</div>
        </section>
      @endif
      @if(page.card().isPresent())
        @template.discussion(card = page.card().get(), tile = tile)
      @endif
      @if(page.log().isPresent())
        @template.log(panel = page.log().get())
      @endif
      @if(tile.isTracked())
        @template.timeline(page = page)
      @endif
    </div>
    <aside>
      <section id="facts" class="panel">
        <h2>Details</h2>
        <dl>
          <dt>Column</dt>
          <dd>${tile.column()}@if(page.cardUrl().isPresent()) · <a href="${page.cardUrl().get()}" rel="noreferrer">Open the card</a>@endif</dd>
          @if(page.card().isPresent())
            @template.relatives(card = page.card().get(), project = tile.project())
          @endif
          <dt>Cost</dt>
          <dd>${Figures.cost(tile.spend()).isEmpty() ? "Nothing" : tile.spend().toString()}</dd>
          @if(page.status().isPresent())
            <dt>Branch</dt>
            <dd><code>${page.status().get().branch()}</code></dd>
          @endif
          @if(tile.pullRequest().isPresent())
            !{var pr = tile.pullRequest().get();}
            <dt>Pull request</dt>
            <dd><a href="${Links.outside(pr.url()).orElse("#review")}" rel="noreferrer">${Figures.pullRequest(pr)}</a></dd>
          @endif
        </dl>
      </section>
      @if(tile.isTracked())
        @template.map(page = page)
      @endif
    </aside>
  </article>
  <template id="stranded-draft">
    <div class="draft">
      <p class="muted">You wrote this for an earlier step. It wasn't sent.</p>
      <p class="prose" dir="auto"></p>
      <button type="button">Discard</button>
    </div>
  </template>
  <script type="module" src="/assets/review.js"></script>
  <script type="module" src="/assets/log.js"></script>
`)
