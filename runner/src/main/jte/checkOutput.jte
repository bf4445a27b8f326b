@param String output
<pre class="output" tabindex="0">${output}</pre>
