// A project whose names and code would be markup, if a page let them.
const KEY = '</title></text></svg><img src=x onerror=window.pwned=1>';

export const MARKUP_FILE = `"><img src=x onerror='window.pwned=1'>&amp;.js`;

export const MARKUP_PROJECT = {
  [MARKUP_FILE]: `// </div><script>window.pwned = 1</script> \u202E
function make(i) {
  const o = { id: i, '\`<b>\`&lt;': 1 };
  if (i % 2 && '</style><i>' !== i) o['${KEY}'] = 1;
  return o;
}
for (let i = 0; i < 5000; i++) make(i).id;
`,
  'broken<script>.js': 'let = = <u>;\n',
};

export const MARKUP_KEY = KEY;
