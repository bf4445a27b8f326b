@import dev.sluice.runner.internal.log.LogEntry
@import dev.sluice.runner.internal.log.Stretch
@param Stretch stretch
<div class="log-stretch" data-from="${stretch.from().toString()}" data-to="${stretch.to().toString()}" data-size="${stretch.size()}" data-first="${stretch.first()}" data-last="${stretch.last()}">
  @for(LogEntry entry : stretch.entries())
    @template.logentry(entry = entry)
  @endfor
</div>
<div class="log-unfinished">
  @for(LogEntry entry : stretch.unfinished())
    @template.logentry(entry = entry)
  @endfor
</div>
