// What Node adds to the language: process, timers, its modules. None of it acts outside the interpreter.
#pragma once
#include "run/builtins/primitives.h"

// Call after the builtins are installed.
void platform_install(Vm *vm);

void install_events_module(Vm *vm);
void install_util_module(Vm *vm);
void install_util_types(Vm *vm, Object *util);
void install_timers(Vm *vm, Object *process);
void install_event_target(Vm *vm);
void install_stream_module(Vm *vm);
void install_buffer_module(Vm *vm);
void install_text_coders(Vm *vm);
void install_path_module(Vm *vm);
void install_url_modules(Vm *vm);
void install_fs_module(Vm *vm);
void install_http_module(Vm *vm);

// As in Library.
Value platform_new_require(Vm *vm, const char *path);
Value platform_import_meta(Vm *vm, const char *path, uint64_t seed);
Value platform_create_require(Vm *vm, const Call *call);

// A timeout that does not keep the process alive.
void timer_in_background(Vm *vm, Value callback, Value delay);
// Calls `callback` on an AbortSignal once that is aborted. Any other value is ignored.
void signal_watch(Vm *vm, Value signal, Value callback);
Value abort_error(Vm *vm, const char *name);
// Makes `util.promisify(function)` give `promisified`.
void install_promisified(Vm *vm, Object *function, Value promisified);
