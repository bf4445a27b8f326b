@import dev.sluice.runner.RaisedAlert
@param BoardPage page
!{var alerts = page.alerts();}
@if(!alerts.isEmpty())
  <details id="alerts" class="alerts">
    <summary><b>Latest alert</b> @template.age(since = alerts.get(0).at(), frame = page.frame) <span>${Format.line(alerts.get(0).text(), 300)}</span></summary>
    <ol>
      @for(RaisedAlert alert : alerts)
        <li>
          @template.age(since = alert.at(), frame = page.frame)
          <a href="${alert.key().map(key -> Links.ticket(alert.project(), key)).orElse(Links.board(alert.project()))}">${alert.key().map(key -> page.layouts.size() > 1 ? alert.project() + " " + key : key).orElse(alert.project())}</a>
          <span dir="auto">${Format.line(alert.text(), 500)}</span>
        </li>
      @endfor
    </ol>
  </details>
@endif
