// What the tests of the heap share: a heap with no program, and ways to make things in it.
#pragma once
#include <setjmp.h>
#include <stdarg.h>
#include <stddef.h>
#include <stdint.h>

#include <cmocka.h>

#include "run/heap/object.h"

// A test whose `*state` is a new heap.
#define HEAP_TEST(test) cmocka_unit_test_setup_teardown(test, open_heap, close_heap)
#define assert_value(left, right) assert_int_equal((left).bits, (right).bits)

int open_heap(void **state);
int close_heap(void **state);

String *string_of(Heap *heap, const char *text);
uint32_t name_of(Heap *heap, const char *text);
Object *new_record(Heap *heap);
// `[0, 1, ...]`
Object *new_numbers(Heap *heap, uint32_t length);
void put(Heap *heap, Object *object, const char *name, Value value);
// HOLE when absent.
Value get(Heap *heap, const Object *object, const char *name);
