// Shared bytes, Buffer and the text coders.
const { StringDecoder } = require('node:string_decoder');
const { PassThrough, Readable, Writable } = require('node:stream');
const codeOf = (run) => { try { run(); } catch (error) { return error.code ?? error.name; } };

const memory = new ArrayBuffer(16);
const [bytes, words, view] = [new Uint8Array(memory), new Uint32Array(memory, 4, 2), new DataView(memory, 2)];
words[0] = 0xdeadbeef;
view.setFloat32(6, 1.5);
view.setInt16(0, -2, true);
bytes.subarray(12).fill(7);
check([[...bytes], [...words], view.getUint16(2), view.getFloat32(6), view.getInt8(0), words.buffer === memory]);
bytes.set(bytes.subarray(0, 6), 2);
check([[...bytes], [...new Uint8Array(memory.slice(2, 6))], bytes.subarray(3).subarray(2).byteOffset, Object.keys(words)]);
check([codeOf(() => view.getFloat64(8)), codeOf(() => new Uint32Array(memory, 2)), codeOf(() => bytes.set([1, 2], 15))]);
const long = new Uint16Array(3000).fill(258, 500, 2900);
long.set(long.slice(490, 1600), 0);
check([long[9], long[10], long[2899], long[2900], new Uint8Array(long.buffer)[1025], [...new Float64Array(new Int8Array([-1]))]]);

const text = 'aé松😀';
check(Buffer.from(text));
check(['utf8', 'utf16le', 'latin1', 'ascii', 'base64', 'base64url', 'hex'].map((encoding) => escape(Buffer.from(text).toString(encoding))));
check([Buffer.from('_-8 A=', 'base64'), Buffer.from('0aFg', 'hex'), Buffer.from('é\ud800', 'utf8'), Buffer.from('aé', 'ucs2')]);
check([[0xe2, 0x82, 0x41, 0xf0, 0x80, 0xff, 0xed, 0xa0, 0x80], [0xf0, 0x9f, 0x98]].map((list) => Buffer.from(list).toString()));
const buffer = Buffer.alloc(10, 'ab');
check([buffer.write('é松', 6), buffer.toString('hex', 4), buffer.write('ff', 'hex'), buffer.write('xyz', 1, 2), `${buffer.slice(1, 4)}`]);
buffer.slice(8)[0] = 1;
check([buffer[8], buffer.indexOf('b'), buffer.lastIndexOf(98), buffer.includes('zz'), buffer.indexOf(Buffer.from('xy'), -9)]);
check([buffer.writeUInt32BE(0x01020304), buffer.writeIntLE(-2, 4, 3), buffer.readUInt16LE(1), buffer.readIntLE(4, 3), buffer.readUIntBE(0, 6)]);
check([buffer.writeDoubleBE(0.1, 2), buffer.readDoubleBE(2), buffer.readFloatLE(), buffer.swap16().readInt8(3)]);
check([codeOf(() => buffer.readInt32LE(7)), codeOf(() => buffer.writeUInt8(256)), codeOf(() => Buffer.from(1)), codeOf(() => buffer.toString('x'))]);
check([Buffer.concat([Buffer.from('a'), new Uint8Array([98])], 3), Buffer.byteLength(text), Buffer.compare(Buffer.from('a'), Buffer.from('ab'))]);
check([Buffer.isBuffer(buffer.subarray(1)), Buffer.isBuffer(bytes), buffer instanceof Uint8Array, Buffer.isEncoding('UTF-8'), Buffer.isEncoding('')]);
check([JSON.stringify(Buffer.from('hi')), Buffer.from(Buffer.from('hi').toJSON()).equals(Buffer.from([104, 105])), Buffer.from(memory, 2, 2)]);
check([Buffer.from('abcd').copy(buffer, 8, 1), buffer.fill('00ff', 0, 3, 'hex'), buffer.map((byte) => byte + 1).toString('hex')]);
shape(buffer);
shape(Buffer.from('a').subarray(1));
shape(bytes);

const encoded = new TextEncoder().encode(`\ufeff${text}`);
const decoder = new TextDecoder();
check([encoded, decoder.decode(encoded.subarray(0, 7), { stream: true }), decoder.decode(encoded.subarray(7)), decoder.encoding]);
check([new TextEncoder().encodeInto(text, new Uint8Array(5)), codeOf(() => new TextDecoder('utf-8', { fatal: true }).decode(Buffer.from([255])))]);
check(['utf8', 'utf16le', 'base64'].map((encoding) => {
  const pieces = new StringDecoder(encoding);
  const whole = Buffer.from(text, encoding === 'base64' ? 'utf8' : encoding);
  return [pieces.write(whole.subarray(0, 2)), pieces.write(whole.subarray(2, 8)), pieces.end(whole.subarray(8))];
}));
check([btoa('é!'), atob('6SE=')]);

const written = [];
Readable.from([text, 'b'], { objectMode: false })
  .pipe(new Writable({ write(chunk, encoding, done) { written.push(encoding, chunk.toString('hex')); done(); } }))
  .on('finish', () => check(written));
const split = new PassThrough().setEncoding('utf8');
const heard = [];
split.on('data', (chunk) => heard.push(chunk)).on('end', () => check(heard));
split.write(Buffer.from(text).subarray(0, 4));
split.end(Buffer.from(text).subarray(4));
const sized = new Readable({ read() {} });
sized.push('abc');
sized.push(new Uint8Array([100, 101]));
check([split.readableEncoding, sized.readableEncoding, sized._readableState.decoder, `${sized.read(2)}`, sized.read(9), `${sized.read(2)}`, sized.readableLength, Buffer.isBuffer(sized.read())]);
