@param String id
@param String heading
@param java.util.List<String> items
@param boolean open
@if(!items.isEmpty())
  <details id="${id}" class="reasons" open="${open}">
    <summary>${heading}</summary>
    <ul>
      @for(String item : items)
        !{int lead = item.indexOf(": ") + 1;}
        <li><span>${item.substring(0, lead)}</span>${item.substring(lead)}</li>
      @endfor
    </ul>
  </details>
@endif
