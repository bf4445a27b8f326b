@param String reason
@template.shell(title = "Sluice", content = @`
  <main class="problem">
    <h1>That didn't work</h1>
    <p>${Format.sentence(reason)}</p>
    <p><a href="/">Go to the board</a></p>
  </main>
`)
