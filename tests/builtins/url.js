// URL, URLSearchParams, Headers, `node:url`, `node:querystring` and `node:path`.
const path = require('node:path');
const querystring = require('node:querystring');
const url = require('node:url');
const attempt = (run) => { try { return run(); } catch (error) { return error.code; } };
const partsOf = (it) => [it.href, it.origin, it.protocol, it.username, it.password, it.host, it.port, it.pathname, it.search, it.hash].join(' ');

check([' HTTP://User:p@ss@Example.COM:80/a/./b/../c d?q=é\'#f g', 'https://h:8443', 'file:///a/b/..', 'file://localhost/x', 'mailto:a@b.c?s',
  'ws:h\\a\\%2e%2E\\b', 'git+ssh://g@H/x', 'http://127.0.0.1/', 'http://[::1]:81/', 'x:/a/../b', 'data:text/plain,a b',
  'nothing', 'http://', 'http://a b/', 'http://h:99999', 'http://h:x'].map((text) => attempt(() => partsOf(new URL(text)))));
check(['', '?y', '#z', 'g', './g/', '../../../g', '/g?', '//other/g', 'http:g', 'https:g', '..'].map((text) => new URL(text, 'http://a/b/c/d?q#f').href));
const address = new URL('http://a/b?x=1');
address.searchParams.append('y', 'a b&c');
check([address.href, JSON.stringify(address), address.searchParams === address.searchParams, URL.canParse('a')]);
Object.assign(address, { protocol: 'https', host: 'H:443', pathname: 'c?d', search: 'z=2', hash: 'top', username: 'é', port: '81x' });
check([`${address}`, [...address.searchParams]]);

const params = new URLSearchParams('?b=1&a=%41+%zz&b=2&&c');
check([[...params.keys()], params.get('a'), params.getAll('b'), params.get('d'), params.has('c'), params.size]);
params.set('b', '~*!');
params.delete('c');
params.sort();
check([`${params}`, `${new URLSearchParams({ a: 1, b: [2, 3] })}`, Object.fromEntries(new URLSearchParams([['k', 'v']]))]);
const headers = new Headers({ B: '1', a: '2' });
headers.append('b', '3');
check([[...headers], headers.get('A'), headers.has('c')]);

check([querystring.parse('a=1&a=2&a=3&b=%C3%A9+x&c'), querystring.parse('a:1;b:2', ';', ':'), querystring.escape('a b/é\'')]);
check([querystring.stringify({ a: [1, 2], b: 'x y', c: null, d: true, e: [] }), querystring.unescape('a%20b+')]);
check(['/a/b?c=1#d', 'http://u:p@Host:81', 'https://h?x', '//a/b', 'a', '', '*'].map((text) => url.parse(text)));
check([url.parse('/a?b=1', true).query, url.parse('//h/a', false, true).host, url.resolve('http://a/b/c', '../d')]);
check([url.format({ protocol: 'http', hostname: 'h', port: 81, pathname: 'a', query: { b: 1 }, hash: 'c' }), url.format(url.parse('/a?b'))]);
shape(url.parse('/a'));
shape(url.parse('http://h/'));
check([url.fileURLToPath('file:///a%20b/c'), url.pathToFileURL('/a b/#c/').href, attempt(() => url.fileURLToPath('http://a'))]);

const paths = ['', '.', '/', 'a', '/a/', 'a//b/../c.d.e', '../../a/./', '/../a', '.rc', 'a/..', 'a.', '..'];
check(paths.map((it) => [path.normalize(it), path.dirname(it), path.basename(it), path.extname(it), path.isAbsolute(it)].join('|')));
check(paths.map((it) => [path.join(it, 'x', '', it), path.resolve('/r/s', it), path.relative('/r/a', path.resolve('/r', it))].join('|')));
check(paths.map((it) => `${Object.values(path.parse(it))} ${path.format(path.parse(it))}`));
check([path.basename('a/b.js', '.js'), path.basename('a/.js', '.js'), path.format({ name: 'a', ext: 'b' }), path.sep, attempt(() => path.join(1))]);
check([path.basename(__filename), path.dirname(__filename) === __dirname, require.resolve(`./${path.basename(__filename)}`) === __filename]);
