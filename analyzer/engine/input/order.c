#include "engine/input/order.h"

// The name of the next function that has one, or NULL.
static const char *next_name(const IrModule *ir, uint32_t *function) {
  while (ir && *function < ir->functions.count) {
    uint32_t name = ir->functions.items[(*function)++].name;
    if (name != NONE) return ir->names.texts.items[name].bytes;
  }
  return NULL;
}

static int compare_functions(const IrModule *left, const IrModule *right) {
  for (uint32_t i = 0, j = 0;;) {
    const char *one = next_name(left, &i), *other = next_name(right, &j);
    if (!one || !other) return COMPARE(one != NULL, other != NULL);
    int order = strcmp(one, other);
    if (order != 0) return order;
  }
}

// Not the text, which has the paths of imports.
static int compare_properties(const IrModule *left, const IrModule *right) {
  if (!left || !right) return COMPARE(left != NULL, right != NULL);
  for (uint32_t i = 0; i < left->sites.count && i < right->sites.count; i++) {
    uint32_t one = left->sites.items[i].name, other = right->sites.items[i].name;
    int order = strcmp(one == NONE ? "" : left->names.texts.items[one].bytes,
                       other == NONE ? "" : right->names.texts.items[other].bytes);
    if (order != 0) return order;
  }
  return COMPARE(left->sites.count, right->sites.count);
}

static bool is_specifier(const IrModule *ir, uint32_t name) {
  for (uint32_t i = 0; i < ir->requests.count; i++)
    if (ir->requests.items[i].specifier == name) return true;
  return false;
}

static const char *next_word(const IrModule *ir, uint32_t *name) {
  while (*name < ir->names.texts.count && is_specifier(ir, *name)) ++*name;
  return *name < ir->names.texts.count ? ir->names.texts.items[(*name)++].bytes : NULL;
}

// For files that only hold data or pass exports on: all their names and strings, or the text of JSON.
static int compare_contents(const Module *left, const Module *right) {
  if (!left->ir) return strcmp(text_without_bom(left->text).bytes, text_without_bom(right->text).bytes);
  for (uint32_t i = 0, j = 0;;) {
    const char *one = next_word(left->ir, &i), *other = next_word(right->ir, &j);
    if (!one || !other) return COMPARE(one != NULL, other != NULL);
    int order = strcmp(one, other);
    if (order != 0) return order;
  }
}

// Twins that differ only in their arithmetic.
static int compare_lengths(const IrModule *left, const IrModule *right) {
  if (!left) return 0;
  for (uint32_t i = 0; i < left->functions.count && i < right->functions.count; i++) {
    int order = COMPARE(left->functions.items[i].code.count, right->functions.items[i].code.count);
    if (order != 0) return order;
  }
  return 0;
}

static int by_code(const void *left_item, const void *right_item) {
  const Module *left = *(Module *const *)left_item, *right = *(Module *const *)right_item;
  int order = compare_functions(left->ir, right->ir);
  if (order == 0) order = compare_properties(left->ir, right->ir);
  if (order == 0) order = compare_contents(left, right);
  if (order == 0) order = compare_lengths(left->ir, right->ir);
  return order != 0 ? order : strcmp(left->file->path, right->file->path);
}

Modules modules_in_order(Arena *arena, const Group *group) {
  Modules modules = group->modules;
  vec_unshare(arena, &modules);
  vec_sort(&modules, by_code);
  return modules;
}
