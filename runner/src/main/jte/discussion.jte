@import dev.sluice.port.Comment
@import dev.sluice.runner.internal.agent.Words
@param LocalCard card
@param Tile tile
<section id="discussion" class="panel">
  <h2>Discussion</h2>
  @if(card.earlier() > 0)
    <p class="byline">Earlier comments: ${card.earlier()}. <code>sluice show ${tile.key()}</code> has them all.</p>
  @endif
  @for(Comment comment : card.comments())
    <div id="comment-${comment.id()}">
      <p class="byline"><b><bdi>${comment.author()}</bdi></b> <time datetime="${comment.createdAt().toString()}">${Format.time(comment.createdAt())}</time></p>
      <div class="markdown" dir="auto">${Markdown.of(Words.cut(comment.text(), 20_000))}</div>
    </div>
  @endfor
  <form id="comment" method="post" action="${tile.path()}">
    <input type="hidden" name="action" value="comment">
    <label>Your comment <textarea id="comment-text" name="text" rows="2" required data-draft="comment" placeholder="A note for the agent's next run, or a /sluice command"></textarea></label>
    <button>Comment</button>
  </form>
</section>
