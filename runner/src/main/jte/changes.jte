@import dev.sluice.runner.internal.display.ReportWords
@import dev.sluice.runner.Diff
@import dev.sluice.workflow.internal.Prose
@param ReviewPanel panel
@param DiffView diff
<section id="changes" class="panel review">
  <header>
    <h2>Changes</h2>
    <p class="muted">${ReportWords.count(diff.files().size(), "file")} <span class="plus">+${diff.added()}</span> <span class="minus">−${diff.removed()}</span> · <a id="patch" href="${panel.diffAddress()}/patch" download>Download the patch</a></p>
    @if(panel.lastReviewed().isPresent() || panel.unpushed().isPresent())
      <nav class="switch" aria-label="Which changes">
        <a id="all-changes" href="${panel.address()}" data-view aria-current="${panel.scope() == DiffScope.ALL ? "true" : null}">${panel.unpushed().isPresent() ? "Pushed" : "All"}</a>
        @if(panel.lastReviewed().isPresent())
          <a id="since-review" href="${panel.addressOf(DiffScope.SINCE_REVIEW)}" data-view aria-current="${panel.isSinceReview() ? "true" : null}">Since the last review</a>
        @endif
        @if(panel.unpushed().isPresent())
          <a id="with-unpushed" href="${panel.addressOf(DiffScope.UNPUSHED)}" data-view aria-current="${panel.showsUnpushed() ? "true" : null}">With unpushed work</a>
        @endif
      </nav>
    @endif
  </header>
  @if(panel.isSinceReview())
    <p class="muted">${diff.files().isEmpty() ? "Nothing has changed" : "Only what has changed"} since the review of <code>${Prose.commit(panel.lastReviewed().orElseThrow())}</code>, leaving out what came from the base.</p>
  @elseif(diff.files().isEmpty())
    <p class="muted">This commit changes no file.</p>
  @endif
  @if(diff.listed() < diff.files().size())
    <p class="notice turn">Only the first ${ReportWords.count(diff.listed(), "file")} are listed. The patch has them all.</p>
  @endif
  <div id="files-${diff.version()}" class="files" data-keep data-files="${panel.diffAddress()}/files/">
    @if(diff.files().size() > 1)
      <div class="tools" hidden>
        <input id="file-filter" type="search" placeholder="Filter files" aria-label="Filter files" autocomplete="off" spellcheck="false">
        <span class="muted" role="status"></span>
        <button type="button" data-open="true">Open all</button>
        <button type="button" data-open="false">Close all</button>
      </div>
    @endif
    @for(int i = 0; i < diff.listed(); i++)
      !{Diff.File file = diff.files().get(i);}
      !{var findings = diff.findingsIn(i);}
      <%-- On few lines, since a thousand of these come with each refresh. --%>
<details class="file" data-file="${i}" open="${diff.startsOpen(i)}"><summary><span class="path">@if(file.formerPath().isPresent())<s>${CodeText.spelled(file.formerPath().get())}</s> → @endif<bdi>${CodeText.spelled(file.path())}</bdi></span>@if(!findings.isEmpty()) <span class="state ${findings.get(0).raised().tone()}">${ReportWords.count(findings.size(), "finding")}</span>@endif@if(file.kind() != Diff.Kind.MODIFIED) <span class="tag">${Format.label(file.kind().name())}</span>@endif@if(file.added() > 0) <span class="plus">+${file.added()}</span>@endif@if(file.removed() > 0) <span class="minus">−${file.removed()}</span>@endif</summary>@if(diff.included().containsKey(i))@template.fileDiff(file = diff.included().get(i))@else<div class="later"><a href="?${panel.scope() == DiffScope.ALL ? "" : panel.scope().query + "&"}file=${i}#changes">Show</a></div>@endif</details>
    @endfor
  </div>
</section>
