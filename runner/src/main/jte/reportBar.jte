@param double share
<td class="bar">@if(share > 0)<svg aria-hidden="true"><rect width="${ReportPage.percent(Math.max(share, 0.01))}" height="100%" rx="2"></rect></svg>@endif</td>
