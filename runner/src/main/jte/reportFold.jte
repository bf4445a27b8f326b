@param String id
@param int count
@param java.util.function.BiFunction<Integer, Integer, gg.jte.Content> part
<%-- Folding a line or two away would save nothing. --%>
!{int shown = count <= ReportPage.SHOWN + 2 ? count : ReportPage.SHOWN;}
@if(shown > 0)
  ${part.apply(0, shown)}
@endif
@if(count > shown)
  <details id="${id}" class="rest">
    <summary>${count - shown} more</summary>
    ${part.apply(shown, count)}
  </details>
@endif
