// A server, and requests to it from the same program.
const { once } = require('node:events');
const http = require('node:http');

const order = [];
const server = http.createServer(async (request, response) => {
  let body = '';
  for await (const chunk of request) body += chunk;
  response.on('finish', () => order.push(`finish ${request.url}`));
  response.setHeader('Set-Cookie', ['a=1', 'b=2']);
  if (request.url === '/empty') return response.writeHead(204).end();
  if (request.url === '/parts') {
    response.writeHead(201, 'Made', { 'X-Parts': 2 }).write('é');
    return response.end(Buffer.from('!'));
  }
  const { method, url, headers, httpVersion, complete } = request;
  response.statusCode = 404;
  const sent = [response.headersSent, response.getHeaderNames(), response.hasHeader('set-cookie')];
  response.end(JSON.stringify({ method, url, httpVersion, complete, body, sent, token: headers['x-token'], length: headers['content-length'] }));
});

async function ask(options, body) {
  const request = http.request({ host: '127.0.0.1', port: server.address().port, agent: false, ...options });
  request.end(body);
  const [response] = await once(request, 'response');
  const chunks = [];
  await once(response.on('data', (chunk) => chunks.push(chunk)), 'end');
  const { date, connection, ...headers } = response.headers;
  return [response.statusCode, response.statusMessage, headers, Buffer.concat(chunks).toString()];
}

server.listen(0, '127.0.0.1', async () => {
  check(await ask({ method: 'post', path: '/a?b', headers: { 'X-Token': 7 } }, 'é'));
  check([await ask({ path: '/parts' }), await ask({ path: '/empty' }), await ask({ method: 'HEAD' })]);
  const fetched = await fetch(`http://127.0.0.1:${server.address().port}/f`, { method: 'PUT', body: 'x', headers: { 'X-Token': 'y' } });
  check([fetched.status, fetched.ok, fetched.headers.getSetCookie(), await fetched.json()]);
  check([order, server.listening, server.address().family, http.STATUS_CODES[418], http.METHODS.includes('PATCH')]);
  server.close(() => check(server.address()));
  server.closeAllConnections();
});
