@import dev.sluice.runner.internal.display.Figures
@param java.time.Instant since
@param Frame frame
<time datetime="${since.toString()}" title="Since ${Format.time(since)}" data-age>${Figures.age(since, frame.now())}</time>
