@param LoginPage page
@template.shell(title = "Log in to Sluice", content = @`
  <main class="problem">
    <h1>Log in to Sluice</h1>
    <p id="reason">${Format.sentence(page.reason())}.</p>
    <p>Run <code>sluice web</code> where Sluice runs, and open the link that it prints.</p>
    <form class="login" method="get" action="${page.destination()}">
      <label>Or paste the link, or its token <input id="token" type="password" name="token" autocomplete="off" required autofocus></label>
      <button class="primary">Log in</button>
    </form>
  </main>
`)
