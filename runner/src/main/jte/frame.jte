@param Frame frame
@param String title
@param gg.jte.Content content
@template.shell(title = (frame.needingPerson() > 0 ? "(" + frame.needingPerson() + ") " : "") + title, content = @`
  <a class="skip" href="#main">Skip to the content</a>
  <div id="page" data-now="${frame.now().toString()}">
    <header class="top">
      <a class="brand" href="/"><img src="/assets/icon.svg" alt="" width="22" height="22">Sluice</a>
      <span id="link" class="link" role="status" data-keep></span>
      <form id="hold" method="post" action="${frame.paused() ? "/resume" : "/pause"}">
        <button id="hold-button" class="${frame.paused() ? "primary" : null}">${frame.paused() ? "Resume" : "Pause"}</button>
      </form>
    </header>
    @if(frame.fault().isPresent())
      <p id="fault" class="banner trouble" role="alert"><strong>Nothing is moving:</strong> ${frame.fault().get()}.</p>
    @endif
    @if(frame.paused())
      <p id="paused" class="banner turn"><strong>Paused.</strong> No job starts and nothing is merged until you resume. Running jobs go on.</p>
    @endif
    <main id="main" tabindex="-1">${content}</main>
  </div>
  <p id="toast" class="toast" role="status"></p>
  <script type="module" src="/assets/live.js"></script>
`)
