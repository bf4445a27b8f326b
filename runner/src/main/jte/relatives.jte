@param LocalCard card
@param String project
@if(card.parent().isPresent())
  <dt>Parent</dt>
  <dd><a href="${Links.ticket(project, card.parent().get())}">${card.parent().get()}</a></dd>
@endif
@if(!card.subIssues().isEmpty())
  <dt>Sub-issues</dt>
  <dd>@for(String key : card.subIssues())<a href="${Links.ticket(project, key)}">${key}</a> @endfor</dd>
@endif
@if(!card.files().isEmpty())
  <dt>Attached</dt>
  <dd>@for(String name : card.files())<div dir="auto">${name}</div>@endfor</dd>
@endif
