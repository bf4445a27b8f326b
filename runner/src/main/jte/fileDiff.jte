@import dev.sluice.runner.internal.display.ReportWords
@param FileView file
<div class="lines" data-whole="${file.whole() ? "true" : null}">
  @for(String note : file.notes())
    <p class="note">${note}</p>
  @endfor
  @for(PlacedFinding placed : file.apart())
    @template.finding(raised = placed.raised(), id = "finding-" + placed.number(), place = @`${placed.whyApart()}`)
  @endfor
  @if(!file.stretches().isEmpty())
    <table>
      <colgroup><col><col><col></colgroup>
      @for(FileView.Stretch stretch : file.stretches())
        @if(stretch.folded())
          <tbody class="fold"><tr><td colspan="3"><button type="button" disabled="${stretch.lines().isEmpty()}">${ReportWords.count(stretch.size(), "unchanged line")}</button></td></tr></tbody>
        @endif
        <tbody hidden="${stretch.folded()}">
          @for(DiffLine line : stretch.lines())
<tr class="${line.look()}"><td data-n="${line.before() == 0 ? null : Integer.toString(line.before())}"></td><td data-n="${line.after() == 0 ? null : Integer.toString(line.after())}"></td><td class="code">@for(CodeText.Piece piece : line.code().pieces())@if(piece.look() == CodeText.Look.PLAIN)${piece.text()}@elseif(piece.look() == CodeText.Look.CHANGED)<mark>${piece.text()}</mark>@else<i>${piece.text()}</i>@endif@endfor</td></tr>
            @for(PlacedFinding placed : file.at(line))
              <tr><td colspan="3">@template.finding(raised = placed.raised(), id = "finding-" + placed.number(), place = null)</td></tr>
            @endfor
          @endfor
        </tbody>
      @endfor
    </table>
  @endif
</div>
