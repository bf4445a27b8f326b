@import dev.sluice.runner.Trouble
@param Frame frame
@param String title
@param gg.jte.Content content
@template.shell(title = (frame.needingPerson() > 0 ? "(" + frame.needingPerson() + ") " : "") + title, content = @`
  <a class="skip" href="#main">Skip to the content</a>
  <div id="page" data-now="${frame.now().toString()}">
    <header id="top" class="top">
      <a class="brand" href="/"><img src="/assets/icon.svg" alt="" width="22" height="22"><span>Sluice</span></a>
      <nav aria-label="Pages">
        <a href="/">Board</a>
        <a href="/report">Report</a>
        @if(frame.needingPerson() > 0)
          <a id="needing" class="state turn" href="/?show=person" title="What needs you">${frame.needingPerson()}<span> for you</span></a>
        @endif
      </nav>
      <span id="link" class="link" role="status" data-keep></span>
      <%-- Resume is in the banner, so that a second click here can't undo the first. --%>
      <form id="hold" method="post" action="/pause">
        <button id="hold-button" aria-disabled="${frame.paused() ? "true" : null}">${frame.paused() ? "Paused" : "Pause"}</button>
      </form>
    </header>
    <div id="banners">
      @if(frame.fault().isPresent())
        <p id="fault" class="banner trouble" role="alert"><strong>Nothing is moving:</strong> ${frame.fault().get()}.</p>
      @endif
      @if(frame.paused())
        <form id="paused" class="banner turn" method="post" action="/resume">
          <p><strong>Paused.</strong> No job starts and nothing is merged until you resume. Running jobs go on.</p>
          <button id="resume" class="primary">Resume</button>
        </form>
      @endif
      @for(Trouble trouble : frame.banners())
        <p class="banner ${trouble.needsPerson() ? "trouble" : "turn"}" role="status">
          <strong>${trouble.project()}:</strong> ${Format.line(trouble.text(), 1000)}
          <span class="muted">For @template.age(since = trouble.since(), frame = frame)</span>
        </p>
      @endfor
    </div>
    <main id="main" tabindex="-1">${content}</main>
  </div>
  <p id="toast" class="toast" role="status"></p>
  <script type="module" src="/assets/live.js"></script>
`)
