// node accounts.cjs SOCKET KEY CERTIFICATE
// Stands for the programs' token endpoints, and for an operator's proxy that leads to nothing else. A refresh token works
// once. It prints a line for each grant or refusal.
const fs = require('fs'), http = require('http'), https = require('https');
const [socket, key, certificate] = process.argv.slice(2);
const part = value => Buffer.from(JSON.stringify(value)).toString('base64url');
const spent = new Set();
let serial = 0;

function answer(url, body) {
  if (url.endsWith('/oauth/profile')) {
    return [200, {account: {uuid: 'a', email: 'a@example.com'}, organization: {uuid: 'o', organization_type: 'claude_max'}}];
  }
  if (url.endsWith('/create_api_key')) return [200, {raw_key: 'made-up-console-key'}];
  if (!url.endsWith('/token')) return [404, {}];
  const asked = JSON.parse(body);
  if (asked.refresh_token && spent.has(asked.refresh_token)) {
    console.log('reused');
    return [400, {error: 'invalid_grant'}];
  }
  spent.add(asked.refresh_token);
  console.log(asked.grant_type);
  serial++;
  return [200, {
    access_token: `made-up-access-${serial}`, refresh_token: `made-up-refresh-${serial}`, expires_in: 36000,
    scope: asked.code === 'console' ? 'org:create_api_key user:profile' : 'user:inference user:profile',
    id_token: `${part({alg: 'none'})}.${part({email: 'a@example.com'})}.c2ln`,
  }];
}

function serve(request, response) {
  let body = '';
  request.on('data', chunk => body += chunk).on('end', () => {
    const [status, json] = answer(request.url, body);
    // A slow refresh lets a second job run into it. A refusal comes later still, once the other job has stored its tokens.
    setTimeout(() => response.writeHead(status, {'content-type': 'application/json'}).end(JSON.stringify(json)),
      body.includes('"refresh_token"') ? (status === 200 ? 2000 : 6000) : 0);
  });
}

const secure = https.createServer({key: fs.readFileSync(key), cert: fs.readFileSync(certificate)}, serve);
http.createServer(serve).on('connect', (request, connection) => {
  connection.on('error', () => {}).write('HTTP/1.1 200 OK\r\n\r\n');
  secure.emit('connection', connection);
}).listen(socket);
