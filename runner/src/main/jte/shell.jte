@param String title
@param gg.jte.Content content
<!doctype html>
<html lang="en">
<head>
  <meta charset="utf-8">
  <meta name="viewport" content="width=device-width, initial-scale=1">
  <title>${title}</title>
  <link rel="icon" href="/assets/icon.svg">
  <link rel="stylesheet" href="/assets/theme.css">
  <link rel="stylesheet" href="/assets/board.css">
  <link rel="stylesheet" href="/assets/ticket.css">
  <link rel="stylesheet" href="/assets/review.css">
  <link rel="stylesheet" href="/assets/log.css">
  <link rel="stylesheet" href="/assets/report.css">
</head>
<body>
${content}
</body>
</html>
