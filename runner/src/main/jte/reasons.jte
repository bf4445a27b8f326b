@param String id
@param String heading
@param java.util.List<String> items
@param boolean open
@if(!items.isEmpty())
  <details id="${id}" class="reasons" open="${open}">
    <summary>${heading}</summary>
    <ul>
      @for(String item : items)
        <li>${item}</li>
      @endfor
    </ul>
  </details>
@endif
