// Node's `stream`. Chunks take the same ways and the same order as in Node.
#pragma once
#include "run/interp/jobs.h"
#include "run/platform/bytes/encoding.h"

// Links never change, so undoing an episode only has to restore the ends.
typedef struct Chunk Chunk;
struct Chunk {
  const Chunk *next;
  Value value, encoding, callback;
  uint32_t size;
};

typedef struct {
  const Chunk *front, *back; // The oldest first; the newest first.
} ChunkQueue;

// What `_readableState` and `_writableState` both have.
typedef struct {
  ChunkQueue buffer;
  uint32_t length, high_water_mark;
  bool exists, is_disabled, object_mode, ended;
  bool sync; // The program's `_read` or `_write` is on the stack.
  bool is_used;
} StreamSide;

// The data of a stream object.
typedef struct {
  const void *brand;
  Value self, error;
  StreamSide in, out;   // Written to, and read from.
  const Chunk *pipes;   // Their values are the slots of each `pipe`.
  Value write_callback; // Of the write in progress.
  Value held_callback;  // A Transform's, until its output is read.
  Value held_bytes;     // See decode_chunk.
  Encoding encoding;    // Of what is read, if `has_encoding`.
  uint32_t write_size, pending_callbacks, corks;

  bool is_transform, allows_half_open, auto_destroy, emits_close;
  bool constructing, destroyed, closed;
  // Reading.
  bool flowing, paused, reading, reading_more, has_encoding, needs_readable, emitted_readable,
      listens_readable;
  bool resume_scheduled, end_emitted;
  // Writing.
  bool writing, decodes_strings, needs_drain, final_called, prefinished, finished;
} Stream;

// stream.c

// Ready to be changed; NULL if the value is no stream.
Stream *stream_of(Vm *vm, Value value);
void chunks_add(Vm *vm, ChunkQueue *queue, Chunk chunk);
// NULL if it is empty.
const Chunk *chunks_take(Vm *vm, ChunkQueue *queue);
uint32_t chunk_size(const StreamSide *side, Value chunk);
// A string or other bytes become a Buffer. `encoding` counts only if it is a string.
Value chunk_as_buffer(Vm *vm, Value chunk, Value encoding);
// Emits an event, with `value` as its argument unless that is HOLE.
void stream_emit(Vm *vm, const Stream *stream, const char *event, Value value);
void add_listener(Vm *vm, Value emitter, const char *method, const char *event, Value listener);
bool has_listeners(Vm *vm, const Stream *stream, const char *event);
// Runs `step` on the next tick; job_stream gives it the stream.
void stream_defer(Vm *vm, const Stream *stream, JobRun *step, Value operand);
Stream *job_stream(Vm *vm, const Job *job);
// `error` may be undefined.
void stream_destroy(Vm *vm, Stream *stream, Value error);
// Such as "Readable"; only while the realm is set up.
Object *stream_class_named(Vm *vm, const char *name);
Value stream_new(Vm *vm, const char *class_name);

// stream_readable.c

// False once the buffer is full. Null ends the stream.
bool readable_push(Vm *vm, Stream *stream, Value chunk);
// Null if there is nothing yet.
Value readable_read(Vm *vm, Stream *stream);
// Null and undefined set none.
void readable_set_encoding(Vm *vm, Stream *stream, Value name);
void readable_start(Vm *vm, Stream *stream);
void install_readable(Vm *vm, Object *prototype, Object *emitter);

// stream_writable.c

void writable_start(Vm *vm, Stream *stream);
void install_writable(Vm *vm, Object *prototype);
void install_transforms(Vm *vm, Object *transform, Object *pass_through);

// stream_pipe.c

void install_pipes(Vm *vm, Object *module, Object *legacy, Object *readable);

// stream_iterate.c

// `class` is Readable.
Value readable_from(Vm *vm, Value class, Value iterable, Value options);
void install_stream_iteration(Vm *vm, Object *class, Object *prototype);
