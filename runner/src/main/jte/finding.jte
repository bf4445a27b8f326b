@param ReviewRounds.Raised raised
@param String id
@param gg.jte.Content place
<article id="${id}" class="finding ${raised.tone()}">
  <h3><span class="state">${raised.label()}</span> <bdi>${Format.line(raised.finding().title(), 1000)}</bdi></h3>
  <div class="place">${place}</div>
  @if(!raised.finding().detail().isBlank())
    <div class="markdown" dir="auto">${Markdown.of(raised.finding().detail())}</div>
  @endif
</article>
