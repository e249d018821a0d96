// The grammar of the programs that library-programs.mjs writes. In a template:
//   $E expression     $A arguments       $O operand, most often a variable     $K property name
//   $F function       $C constructor     $R something to call                  $M method of a builtin
//   $S statements     $L loop body       $V variable that can be assigned      $G static builtin function
//   $P parameters     $B function body, after $P                               $X class members
//   $I a builtin's instance with one of its methods      $H a builtin prototype's method
//   $v $f $c declare a new value, function or class, which is in scope after the template.
// Only valid code can come of them: a template that needs a context is listed under it.

/** @param {string} text */
const lines = (text) => text.trim().split(/\s*\n\s*/);
/** @param {string} text */
const words = (text) => text.trim().split(/\s+/);

// Few, so that stores and loads meet.
export const keys = words('a a b b c x y id next init close value options');
export const specialKeys = words(`length prototype constructor __proto__ then toString valueOf toJSON name message
  get set done return size lastIndex index`);

export const constants = words(`0 1 2 10 (-1) (-0) 1.5 NaN Infinity 2147483648 4294967295 1n '' 'a' 'b' '0' 'a,b' '\\ud800'
  '{"a":[1]}' true false null undefined ({}) [] [1,,2.5] /(?<x>a)|b/g Symbol() Symbol.iterator Symbol.asyncIterator
  Symbol.toPrimitive Symbol.hasInstance Symbol.species globalThis Object.prototype Array.prototype outside
  globalThis.Outside process.env.MODE process.argv Math.random()`);

export const builtinClasses = words(`Object Array Function Error TypeError AggregateError Map Set WeakMap WeakSet WeakRef
  Promise RegExp Date String Number Boolean Proxy Uint8Array Float64Array ArrayBuffer DataView EventTarget URL`);

// All the functions of these, and of their prototypes, are called.
export const builtinHolders = words(`Object Reflect Array String Number Math JSON Symbol Promise Map Set WeakMap RegExp
  Date Function Error BigInt Uint8Array`);

export const otherFunctions = words(`setTimeout setInterval setImmediate clearTimeout clearInterval clearImmediate
  queueMicrotask process.nextTick process.on structuredClone parseInt parseFloat String Number Boolean Array Object
  console.log Buffer.from util.inherits util.promisify util.callbackify util.deprecate util.format
  Object.groupBy Map.groupBy Array.fromAsync Promise.withResolvers Iterator.from Emitter.once Emitter.call
  Error.captureStackTrace`);

// An instance, and the methods that it has on some version of Node.
export const instances = lines(`
  [$A].values() next map filter take drop flatMap reduce toArray forEach some find
  (function*(){yield*$O})() next return throw map toArray
  'aba'.matchAll(/a/g) next
  Reflect.construct(Set,[[$A]]) add delete clear forEach values union intersection difference isSubsetOf
  Reflect.construct(Map,[[[$E,$E]]]) get set delete clear forEach entries
  Reflect.construct(Emitter,[]) on once off emit prependListener removeAllListeners listeners eventNames
  Reflect.construct(EventTarget,[]) addEventListener removeEventListener dispatchEvent
  Reflect.construct(Date,[$E]) getTime setHours toISOString toJSON
  Reflect.construct(ArrayBuffer,[$E]) slice resize transfer
  Float64Array.of($A) set subarray slice fill map sort copyWithin
  setTimeout($R,1) ref unref refresh hasRef close
  Promise.resolve($E) then catch finally
  /(?<x>a)|b/g exec test toString
`).map(words);

export const expressions = lines(`
  $O.$K
  $O.$K
  $O?.$K?.($A)
  $O[$E]
  $O.$K($A)
  $O.$K($A)
  $R($A)
  $R($A)
  $R.call($E, $A)
  $R.apply($E, $E)
  $R.bind($A)
  $R\`a\${$E}\`
  new $C($A)
  new $C($A)
  new $C($A).$M($A)
  $O.$M($A)
  $O.$M($F)
  [$A].$M($A)
  [$A].$M($F, $E)
  'a,b'.$M($A)
  $I($A)
  $I($A)
  $I.call($E, $A)
  $H.call($E, $A)
  $H.call($O, $F)
  $G($A)
  $G($O, $E, $E)
  $F
  ({ $K: $E })
  ({ a: $E, $K: $E })
  ({ ...$E, $K: $E })
  ({ b: $E, ...$E, [$E]: $E })
  ({ __proto__: $E, a: $E })
  ({ get $K() { return $O; }, set $K(value) { $O.$K = value; } })
  ({ [Symbol.iterator]: $F, next: $F, then: $F })
  ({ toString: $F, valueOf: $F, toJSON: $F })
  [$A]
  ($E ? $E : $E)
  ($E + $E)
  ($E * $E)
  ($E < $E)
  ($E === $E)
  ($E == $E)
  ($E && $E)
  ($E ?? $E)
  ($E in $O)
  ($E instanceof $C)
  (typeof $O)
  \`\${$E}\`
  ($O.$K = $E)
  ($O.$K ??= $E)
  (class extends $C { $X })
  Object.create($O)
  Object.create($C.prototype, { $K: { value: $E } })
  Object.assign($E, $E)
  Object.getPrototypeOf($O)
  Object.freeze($E)
  Reflect.construct($C, [$A], $C)
  JSON.parse(JSON.stringify($E))
  new Proxy($O, { get: $F, set: $F })
  new Map([[$E, $E]])
  new Set([$A])
  new Promise($R)
  new Promise((resolve, reject) => { $R(resolve, reject); setTimeout(resolve, 1, $E); })
  Promise.resolve($E).then($R, $R)
  Promise.reject($E).catch($R).finally($R)
  Promise.all([$A]).then($F)
  setTimeout($R, $E)
  setTimeout($R, 10, $A)
  setInterval($R, 5)
  setImmediate($R)
  queueMicrotask($R)
  process.nextTick($R, $A)
  import('./helper.cjs')
  import($E)
`);

export const functions = lines(`
  (($P) => { $B })
  (function ($P) { $B })
  (function ($P) { $B })
  (async ($P) => { $B })
  (function* ($P) { $B })
  (async function* ($P) { $B })
`);

export const declarations = lines(`
  function $f($P) { $B }
  function $f($P) { $B }
  async function $f($P) { $B }
  function* $f($P) { $B }
  function $c($P) { this.$K = $O; $B }
  class $c { constructor($P) { this.$K = $O; $B } $X }
  class $c extends $C { constructor($P) { super($A); $B } $X }
  class $c extends $C { $X }
  const $f = $F;
  let $v = $E;
  let $v = new $C($A);
  let $v = Object.create($O);
  let $v = { a: $E, $K: $F };
`);

export const members = lines(`
  $N($P) { $B }
  $N($P) { $B }
  $N($P) { super.$K($A); $B }
  async $N($P) { $B }
  *$N($P) { $B }
  *[Symbol.iterator]($P) { $B }
  async *[Symbol.asyncIterator]($P) { $B }
  static $N($P) { $B }
  get $N() { return this.$K; }
  set $N(value) { this.$K = value; }
  $N = $E;
  $N;
  static $N = $E;
  static { $S }
`);

export const statements = lines(`
  $E;
  $E;
  $E;
  $R($A);
  $O.$K = $E;
  $O.$K = $E;
  $O[$E] = $E;
  $O.$K += $E;
  $V = $E;
  delete $O.$K;
  delete $O[$E];
  let { $K: $v = $E, ...$v } = $E;
  let [$v, , ...$v] = $E;
  if ($E) { $S } else { $S }
  if ($E) $O.$K = $E;
  if (!$O) throw new Error($E);
  switch ($E) { case $E: { $S } case 1: break; default: { $S } }
  try { $S } catch ($v) { $S }
  try { $S } finally { $S }
  for (let i = 0; i < 20; i++) { $L }
  for (let i = 0; i < 20; i++) { $R(i % 2 ? $E : $E, i); }
  for (let i = 0; i < 20; i++) { const each = $R($A); if (i % 3) each.$K = $E; each.$K; }
  for (const each of [$E, $E, $E, $E, $E, $E]) { each.$K; }
  for (let $v of $E) { $L }
  for (let $v in $O) { $L }
  $C.prototype.$K = $F;
  $C.prototype = Object.create($C.prototype);
  $C.prototype = $E;
  util.inherits($C, $C);
  Object.setPrototypeOf($O, $E);
  Object.defineProperty($O, '$K', { get: $R, configurable: true });
  $O.on('a', $R); $O.emit('a', $A);
  clearTimeout(setTimeout($R, 1));
  { const list = [$A]; list.$M(() => { list.$M($A); list.length = $E; return $E; }, $E); }
  { const record = { get a() { delete record.b; record[$E] = 1; }, b: $E, c: $E }; $G(record, record, $E); }
`);

export const inContext = {
  function: lines(`
    return $E;
    if ($E) return $E;
    this.$K = $E;
  `),
  async: lines(`
    let $v = await $E;
    await $R($A);
    for await (let $v of $E) { $L }
  `),
  generator: lines(`
    let $v = yield $E;
    yield* $E;
  `),
  loop: lines(`
    if ($E) break;
    if ($E) continue;
  `),
};
