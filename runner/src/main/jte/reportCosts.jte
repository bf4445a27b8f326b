@import dev.sluice.runner.internal.display.ReportWords
@param String heading
@param java.util.List<ReportPage.Row> rows
<table class="bars">
  <thead><tr><th scope="col">${heading}</th><td></td><th scope="col">Cost</th><th scope="col">Tokens</th><th scope="col">Jobs</th></tr></thead>
  <tbody>
    @for(ReportPage.Row row : rows)
      <tr class="${row.hue()}">
        <th scope="row">
          @if(row.key().isPresent())
            <a href="${row.link()}"><span class="key">${row.key().get()}</span> ${Format.line(row.name(), 120)}</a>
          @else
            ${row.name()}
          @endif
        </th>
        @template.reportBar(share = row.share())
        <td class="${row.cost().spend().usd() > 0 ? "price" : null}">${ReportWords.price(row.cost())}</td>
        <td>${ReportWords.tokens(row.cost())}</td>
        <td>
          @if(row.cost().jobs() > 0)${row.cost().jobs()}@endif
          @if(row.cost().runningJobs() > 0)<small>${row.cost().runningJobs()} running</small>@endif
        </td>
      </tr>
    @endfor
  </tbody>
</table>
