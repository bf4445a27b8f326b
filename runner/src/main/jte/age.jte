@param java.time.Instant since
@param Frame frame
<time datetime="${since.toString()}" title="Since ${Format.time(since)}" data-age>${Format.age(since, frame.now())}</time>
