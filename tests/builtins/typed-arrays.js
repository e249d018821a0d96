// Typed arrays and buffers.
const bytes = new Uint8Array(4);
bytes[0] = 257;
bytes[1] = -1;
bytes[9] = 1;
check([[...bytes], bytes.length, bytes[9], bytes.byteLength, Uint8Array.BYTES_PER_ELEMENT]);
check([[...new Uint8ClampedArray([300, -5, 1.5])], [...Int16Array.of(40000)], [...Float32Array.from([0.5], (n) => n * 3)]]);
const numbers = new Int32Array([10, 9, 1]);
check([[...numbers.slice().sort()], [...numbers.map((n) => n / 2)], numbers.filter((n) => n > 1).length, numbers.join()]);
numbers.set([7, 8], 1);
check([[...numbers], numbers.indexOf(8), numbers.reduce((a, b) => a + b), [...numbers.fill(2, 2)], numbers.subarray(1)[0]]);
const buffer = new ArrayBuffer(16);
check([new Float64Array(buffer).length, new Uint16Array(buffer, 4).length, new DataView(buffer, 2).byteLength, buffer.slice(4).byteLength]);
check([ArrayBuffer.isView(bytes), ArrayBuffer.isView(buffer), Array.isArray(bytes), new Float64Array(2).buffer.byteLength]);
shape(bytes);
shape(new Uint8Array([1]).slice());
shape(new Float64Array(1));
