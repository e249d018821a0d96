// Arrays, and whatever else the methods of Array accept: anything with a length and indices.
#pragma once
#include "run/builtins/operations.h"
#include "run/interp/machine.h"

enum {
  // A builtin looks at this many elements at most. What it makes of a longer list is open: the rest is
  // unknown.
  MAX_LIST_ELEMENTS = 1 << 17,
  // An unknown length is taken to be at most this.
  MAX_GUESSED_LENGTH = 4,
};

typedef struct {
  Value value;
  Object *array;    // NULL unless it is a real array.
  uint32_t length;  // When it was opened.
  uint32_t reach;   // How much of `length` is looked at.
  bool is_borrowed; // A method of Array was called on a typed array, so its copies are plain arrays.
  bool copy_grows;  // The method makes its copy empty, and then appends to it.
  Loop loop;
} List;

List list_open(Vm *vm, Value value);
// The receiver of a method that makes a copy of it.
List list_open_to_copy(Vm *vm, const Call *call);
static inline bool list_is_cut(const List *list) { return list->reach < list->length; }
// Whether it is an array in one of the six kinds that V8's fast paths accept.
static inline bool list_is_fast(const List *list) {
  return list->array && elements_is_fast(list->array->elements_kind);
}
// Charges for copying or comparing elements, which is far cheaper than an instruction each.
static inline bool list_charge(Vm *vm, uint32_t count) { return vm_tick(vm, 1 + count / 8); }

// Whether to call back for one more element. Such a loop is cut where one in source code would be, and the
// list then reaches no further.
bool list_goes_on(Vm *vm, List *list, uint32_t round);

// HOLE when absent.
Value list_find(Vm *vm, const List *list, uint32_t index);
// Undefined when absent.
Value list_get(Vm *vm, const List *list, uint32_t index);
// As a store by the program, which may widen the array. A HOLE deletes.
void list_set(Vm *vm, const List *list, uint32_t index, Value value);
// The same for a value or HOLE that was in the list already, and so changes no kind.
void list_put(Vm *vm, const List *list, uint32_t index, Value value);
void list_set_length(Vm *vm, const List *list, uint32_t length);

// Appends the elements from `start` up to `end`, until `values` holds MAX_LIST_ELEMENTS.
void list_collect(Vm *vm, const List *list, uint32_t start, uint32_t end, Values *values);
// All elements in reach, with undefined for holes.
Values list_as_arguments(Vm *vm, Value value);
// What an iterable yields, or an array-like holds. `*length` is the real count, if that is more.
Values list_drain(Vm *vm, Value source, Value map, Value self, uint32_t *length);

// A new array. If `length` exceeds the values, the rest is unknown.
Value list_new_array(Vm *vm, Values values, uint32_t length, ElementsKind at_least);
// The same, of the source's own class if that is a typed array or a subclass of Array.
Value list_new_like(Vm *vm, const List *source, Values values, uint32_t length, ElementsKind at_least);
// Builds an instance of `constructor` from a length, and stores the values.
Value list_construct(Vm *vm, Value constructor, Values values, uint32_t length);
// The same from another length, which the stores then extend.
Value list_construct_from(Vm *vm, Value constructor, uint32_t initial, Values values, uint32_t length);
// The kind in which `slice`, `splice` and `filter` start their result.
ElementsKind list_copy_kind(const List *list);
