const text = 'Hello, wide world';
check([text.at(-1), text.at(99), text.charAt(1), text.charAt(-1), text.charCodeAt(0), text.charCodeAt(99)]);
check(['a😀'.codePointAt(1), 'a😀'.codePointAt(2), 'a'.codePointAt(1), [...'a😀b'].length]);
check([text.slice(7), text.slice(-5, -1), text.slice(5, 2), text.substring(5, 2), text.substring(-1, NaN)]);
check([text.substr(-5, 2), text.substr(7), text.substr(2, -1), text.slice('1', 2.9)]);
check([text.indexOf('o'), text.indexOf('o', 5), text.indexOf('z'), text.indexOf('', 99), ''.indexOf('a')]);
check([text.lastIndexOf('o'), text.lastIndexOf('o', 5), text.lastIndexOf('H', -1), text.lastIndexOf('')]);
check([text.lastIndexOf('o', NaN), text.includes('wide'), text.includes('wide', 8), text.includes('')]);
check([text.startsWith('Hello'), text.startsWith('wide', 7), text.startsWith('wide'), text.startsWith('ld', 16)]);
check([text.endsWith('world'), text.endsWith('Hello', 5), text.endsWith('Hello', 2), text.endsWith('')]);
check([' \t a b\u00a0\n'.trim(), ' a '.trimStart(), ' a '.trimEnd(), '  '.trim()]);
check(['5'.padStart(3, '0'), 'a'.padEnd(6, 'xy'), 'abc'.padStart(2), 'a'.padStart(3, ''), 'a'.padEnd(2)]);
check(['ab'.repeat(3), 'ab'.repeat(0), ''.repeat(1e9), 'a'.concat(1, null, [2, 3])]);
check([text.toUpperCase(), 'ÀB×[@'.toLowerCase(), 'àb÷{`'.toUpperCase(), 'plain'.normalize('NFD')]);
check(['a'.localeCompare('b'), 'b1'.localeCompare('a2'), 'A'.localeCompare('A')]);
check(['a\ud800'.isWellFormed(), '😀'.isWellFormed(), 'a\ud800'.toWellFormed().charCodeAt(1)]);
check([String.fromCharCode(72, 65536 + 105), String.fromCodePoint(0x1f600).length, String.raw`a\n${1}b`]);
check([String(), String(null), String(1.5), String(Symbol('s')), String([1, [2]]), String({})]);

check(['a,b,,c'.split(','), 'abc'.split(''), 'abc'.split(), 'a--b'.split('--'), 'a,b,c'.split(',', 2)]);
check([''.split(''), ''.split(','), ','.split(','), 'abc'.split('', 0), 'a1b'.split(1)]);
check(['aXbX'.replace('X', '-'), 'aXbX'.replaceAll('X', '-'), 'ab'.replaceAll('', '.'), 'ab'.replace('z', '')]);
check(['abc'.replace('b', "[$&|$`|$'|$$|$1|$<x>|$]"), 'aaa'.replaceAll('aa', 'b'), 'ab'.replace('a', '')]);
check('abab'.replaceAll('b', (found, index, whole) => found + index + whole));
check('abc'.replace({ [Symbol.replace]: (subject, replacement) => subject + replacement }, '!'));

const wrapper = new String('ab');
check([typeof wrapper, wrapper.length, wrapper[1], wrapper + 'c', wrapper.toUpperCase(), Object.keys(wrapper)]);
check(String.prototype.slice.call(12345, 1, 3));
check('ab'[Symbol.iterator]().next());

function thrown(action) {
  try {
    return action();
  } catch (error) {
    return error.name;
  }
}
check([thrown(() => 'a'.repeat(-1)), thrown(() => String.fromCodePoint(1.5)), thrown(() => ''.trim.call(null))]);

check([encodeURIComponent('a b/é😀'), encodeURI('/a b?c=é#d'), escape('a é€+'), unescape('%41%u20AC%zz')]);
check([decodeURIComponent('a%20b%2F%C3%A9'), decodeURI('a%20b%2F'), decodeURIComponent('%F0%9F%98%80').length]);
check(['%', '%C3', '%80', '%C0%80'].map((bad) => thrown(() => decodeURIComponent(bad)) !== bad));

shape(text.slice(1).split(' '));
shape(['a']);

// Both cases of each block in which they are known.
const blocks = [[0x20, 0xb4], [0xc0, 0xde], [0xe0, 0xfe], [0x100, 0x12f], [0x132, 0x137], [0x139, 0x148], [0x14a, 0x177], [0x179, 0x17e],
  [0x391, 0x3a1], [0x3a4, 0x3af], [0x3b1, 0x3c1], [0x3c4, 0x3ce], [0x400, 0x481], [0x48a, 0x4bf], [0x1e00, 0x1e95], [0x1ea0, 0x1eff],
  [0x2b0, 0x344], [0x590, 0x109f], [0x1100, 0x139f], [0x2000, 0x2125], [0x2190, 0x24b5], [0x24ea, 0x2bff], [0x2e00, 0x3400], [0xfb1d, 0xff3a], [0xff41, 0xffff]];
const sumOf = (text) => text.split('').reduce((sum, unit) => (sum * 31 + unit.charCodeAt(0)) % 1e9, 0);
check(blocks.map(([first, last]) => {
  const text = String.fromCharCode(...Array.from({ length: last - first + 1 }, (_, i) => first + i));
  return [sumOf(text.toLowerCase()), sumOf(text.toUpperCase())];
}));
check(['Érable 松 😀 ẞÿ'.toLowerCase(), /^[à-ÿ]+$/i.test('ÉÜ'), /é/i.test('松')]);
