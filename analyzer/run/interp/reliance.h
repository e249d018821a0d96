// Notes how the program depends on the keys that its objects have, which fixes must respect. Nothing here
// runs code or changes a path.
#pragma once
#include "run/interp/state.h"

// Once the program is loaded.
void reliances_start(Vm *vm);
// At the end of start-up, and of the run: records what was skimmed and has still not run.
void reliances_settle(Vm *vm);
// Adds the same to a copy of the facts, and leaves them pending.
void reliances_preview(const Vm *vm, Facts *copy);
void reliances_add_skimmed(Vm *vm, SkimmedReliance item);

// The program relies on that key of `value`; or with a HOLE, of any object.
void rely_on_key(Vm *vm, Value value, Key key, RelianceKind kind);
// Whoever catches `value` may print it, as Node does.
void rely_on_thrown(Vm *vm, Value value);
// A call of the client's gives `value`, which the client may pass to another.
void rely_on_result(Vm *vm, Value value);
// The keys of `value` are listed, in the way that `kind` says.
void rely_on_keys(Vm *vm, Value value, RelianceKind kind);
// `value` goes to code that the analysis cannot see, which may list its keys and those of all that it holds.
void rely_on_unseen_code(Vm *vm, Value value);
// The same for a test that compares it with another.
void rely_on_comparison(Vm *vm, Value value);
// The same for a function of the client's. An instance goes there as it would go to a caller: to be used by
// its interface.
void rely_on_client_code(Vm *vm, Value value);
// The same for a builtin of `holder` that is not modelled, such as `console.log` or a deep comparison.
void rely_on_stand_in(Vm *vm, Value holder, Value value);
// The same for code of which nothing is known. It does not look into the instances that an instance holds.
void rely_on_stranger(Vm *vm, Value value);
// Whether the unknown is a stranger's code, and not the client's.
bool is_unseen_code(const Vm *vm, const Unknown *code);
// One of those two, for a value that is passed to an unknown or stored in one.
void rely_on_unknown_code(Vm *vm, const Unknown *code, Value value);
// A constructor function is called without `new`, and would reset any field that it initialised.
void rely_on_rerun(Vm *vm, const Object *self);
// Whether the source of a copy is an instance that the synthetic client has passed. Options have the names of
// the fields that they set, so the client takes an instance for them.
bool is_guessed_options(const Vm *vm, const Object *object);
// Whether the result of the running call of `callee` is only asked if its `length` is zero.
bool is_tested_for_emptiness(Vm *vm, const Object *callee);
