check(/(\d+)-(x)?(\d+)/.exec('a 12-34'));
check(/(?<year>\d{4})-(?<month>\d\d)/.exec('on 2024-05').groups);
check([/a/.exec('b'), /^b/m.test('a\nb'), /a.b/.test('a\nb'), /a.b/s.test('a\nb'), /É|k/i.test('K')]);
check([/(?<=\$)\d+/.exec('1 $20')[0], /(?<!\$)\b\d+/.exec('$1 20')[0], /(["'])(.*?)\1/.exec(`"a'b" "c"`)[2]]);
check([/^.$/u.test('😀'), /^.$/.test('😀'), /\u{1F600}/u.test('😀'), /^\p{Lu}\P{L}$/u.test('A1')]);
check(/(z)((a+)?(b+)?(c))*/.exec('zaacbbbcac'));
check(/(?<x>b)(c)?/d.exec('ab').indices);

const words = /\w+/g;
const steps = [];
for (let found; (found = words.exec('one two')); ) steps.push([found[0], found.index, words.lastIndex]);
check([steps, words.lastIndex]);
const sticky = /b/y;
check([sticky.test('ab'), (sticky.lastIndex = 1), sticky.test('ab'), sticky.lastIndex, sticky.test('ab')]);
words.lastIndex = 50;
check([words.test('short'), words.lastIndex]);

check(['a1b22'.match(/\d+/g), 'ab'.match(/\d/g), 'ab'.match(/(?:)/g), '😀'.match(/(?:)/gu), 'a.b'.match('.')[0]]);
check([...'a1b22'.matchAll(/([a-z])(\d+)/g)].map((found) => [found[1], found[2], found.index]));
check(['abc'.search(/c/), 'abc'.search(/z/), 'a+c'.search('\\+')]);
check(['a, b,c'.split(/,\s*/), 'a1b2'.split(/(\d)/), 'abc'.split(/(?:)/), 'ab'.split(/a*?/), 'ab'.split(/a*/)]);
check([''.split(/a/), ''.split(/(?:)/), 'a,b,c'.split(/(,)/, 2), 'aBc'.split(/(?=[A-Z])/), 'ab'.split(/$/)]);
check(['ab ab'.replace(/(a)(b)/, '$2$1'), 'ab ab'.replace(/(a)(b)/g, '$02$10$3'), 'ab'.replace(/x*/g, '-')]);
check(['ab'.replace(/(?<first>a)/, '$<first>$<none>$<'), 'aaa'.replaceAll(/a/g, '$`'), 'aab'.replace(/a/gy, '')]);
check('a1b'.replace(/(?<digit>\d)|(z)/g, (...parts) => JSON.stringify(parts)));
check('a-b c-d'.replace(/\w-\w/g, (pair) => pair.replace(/\w/g, (letter) => letter.toUpperCase())));

const built = new RegExp('a/[/]\n', 'yig');
check([built.source, built.flags, built.global, built.multiline, String(built), new RegExp('').source]);
check([new RegExp(built).flags, new RegExp(built, 'm').flags, RegExp(built) === built, built instanceof RegExp]);
check([Object.keys(built), Object.prototype.toString.call(built)]);

function accepts(source, flags) {
  try {
    return Boolean(new RegExp(source, flags));
  } catch (error) {
    return error.name;
  }
}
check([accepts('('), accepts('a**'), accepts('[b-a]'), accepts('a{'), accepts('a{', 'u'), accepts('a', 'gg')]);

class Pattern extends RegExp {
  first(subject) {
    return this.exec(subject)[0];
  }
}
check(new Pattern('b+').first('abbc'));

shape(/a/);
shape(new RegExp('b', 'g'));
shape(new Pattern('c'));
shape(/a/.exec('a'));
shape('ab'.match(/(a)(?<second>b)/));
shape([...'a'.matchAll(/a/g)][0]);
shape(['a']);
shape('aa'.match(/\w/g));
shape('a.a.'.match(/a\./g));
shape('aa'.match(/a/gi));
shape('a b'.split(/ /));
shape(/(?<x>a)/.exec('a').groups);
