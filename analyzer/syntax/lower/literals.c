#include "syntax/lower/lower.h"
#include "syntax/tree/literal.h"

uint32_t constant_key(Frame *f, const Node *key) {
  if (key->kind == NODE_NUMBER || key->kind == NODE_BIGINT) return literal_number_key(f->tree, key->number);
  return key->kind == NODE_NAME || key->kind == NODE_STRING ? key->name : NONE;
}

uint32_t lower_key(Frame *f, const Node *key, const Node *later) {
  if (key->kind == NODE_COMPUTED && key->first) return lower_operand(f, key->first, later);
  uint32_t name = module_name(f->unit, constant_key(f, key));
  uint32_t value = temporary(f);
  emit(f, key->span, name == NONE ? OP_OPAQUE : OP_STRING, value, name == NONE ? IR_TYPE_ANY : name, 0);
  return value;
}

static bool is_entry(const Node *node) {
  return node->kind == NODE_PAIR || node->kind == NODE_METHOD || node->kind == NODE_SPREAD;
}

static bool is_accessor_entry(const Node *entry) {
  return entry->kind == NODE_METHOD && entry->flags & (IS_GETTER | IS_SETTER);
}

static bool is_computed(Frame *f, const Node *entry) {
  return entry->kind == NODE_SPREAD || constant_key(f, entry->first) == NONE;
}

static bool sets_prototype(Frame *f, const Node *entry) {
  if (entry->kind != NODE_PAIR || entry->flags & IS_SHORTHAND || is_computed(f, entry)) return false;
  return text_is(tree_name_text(f->tree, constant_key(f, entry->first)), "__proto__");
}

// V8 counts repeated keys and each accessor. A literal with nothing before its first computed key is `{}`.
static uint32_t counted_keys(Frame *f, const Node *first, const Node *end) {
  uint32_t count = 0;
  bool has_boilerplate = false;
  for (const Node *entry = first; entry != end; entry = entry->next) {
    if (!is_entry(entry) || sets_prototype(f, entry)) continue;
    bool computed = is_computed(f, entry);
    if (computed && !has_boilerplate) return 0;
    has_boilerplate = true;
    count += computed || !literal_is_index(tree_name_text(f->tree, constant_key(f, entry->first)));
  }
  return count;
}

static bool has_sparse_keys(Frame *f, const Node *first, const Node *end) {
  enum { ALWAYS_DENSE = 32 };
  uint64_t count = 0, highest = 0;
  for (const Node *entry = first; entry != end && !(is_entry(entry) && is_computed(f, entry));
       entry = entry->next) {
    if (!is_entry(entry)) continue;
    Text key = tree_name_text(f->tree, constant_key(f, entry->first));
    if (!literal_is_index(key)) continue;
    uint64_t index = strtoull(key.bytes, NULL, 10);
    if (index > highest) highest = index;
    count++;
  }
  return highest > ALWAYS_DENSE && 2 * count < highest;
}

static uint8_t prototype_flags(Frame *f, const Node *first, const Node *end) {
  for (const Node *entry = first; entry != end; entry = entry->next) {
    if (sets_prototype(f, entry) && entry->last->kind == NODE_NULL) return IR_FLAG_NULL_PROTOTYPE;
  }
  return 0;
}

static void define_entry(Frame *f, const Node *entry, uint32_t object, bool is_after_computed) {
  uint32_t name = module_name(f->unit, constant_key(f, entry->first));
  uint32_t key = name == NONE ? lower_key(f, entry->first, entry->first->next) : name;
  uint32_t value = lower_value(f, entry->first->next);
  bool is_accessor = is_accessor_entry(entry);
  // For ES5, TypeScript ends the literal at a computed key and stores the rest.
  if (is_after_computed && !is_accessor && tree_targets_before(f->tree, 2015)) {
    Instr *store = emit(f, entry->span, name == NONE ? OP_SET_KEYED : OP_SET_NAMED, object, value, key);
    store->d =
        add_site(f, name == NONE ? IR_SITE_KEYED : IR_SITE_QUOTED, true, name, entry->first->span, NULL);
    return;
  }
  uint8_t flags = 0;
  if (is_accessor) flags = entry->flags & IS_GETTER ? IR_FLAG_GETTER : IR_FLAG_SETTER;
  emit(f, entry->span, name == NONE ? OP_DEFINE_KEYED : OP_DEFINE_NAMED, object, value, key)->flags = flags;
}

static void create_object(Frame *f, Span span, const Node *first, const Node *end, uint32_t out) {
  uint8_t flags = prototype_flags(f, first, end);
  if (first != end && first->kind == NODE_SPREAD) {
    emit(f, span, OP_CLONE_OBJECT, out, lower_value(f, first->first), 0)->flags = flags;
    return;
  }
  const Node *counted_end = end;
  if (tree_targets_before(f->tree, 2015)) {
    for (counted_end = first; counted_end != end; counted_end = counted_end->next) {
      if (is_entry(counted_end) && is_computed(f, counted_end)) break;
    }
  }
  if (has_sparse_keys(f, first, end)) flags |= IR_FLAG_SPARSE;
  emit(f, span, OP_NEW_OBJECT, out, counted_keys(f, first, counted_end), 0)->flags = flags;
}

static bool is_overridden(Frame *f, const Node *accessor, const Node *end) {
  uint32_t key = constant_key(f, accessor->first);
  for (const Node *later = accessor->next; later != end; later = later->next) {
    if (is_entry(later) && !is_computed(f, later) && !is_accessor_entry(later) &&
        constant_key(f, later->first) == key)
      return true;
  }
  return false;
}

static void hold_place(Frame *f, const Node *accessor, uint32_t object) {
  uint32_t value = temporary(f);
  emit(f, accessor->span, OP_OPAQUE, value, IR_TYPE_ANY, 0);
  emit(f, accessor->span, OP_DEFINE_NAMED, object, value,
       module_name(f->unit, constant_key(f, accessor->first)));
}

// V8 lays out all the keys before the first computed one as data. Only then does it set the prototype, and
// after that the accessors. Returns the entry at which this part ends.
static const Node *lower_template_entries(Frame *f, const Node *first, const Node *end, uint32_t out) {
  uint32_t top = f->code.top, prototype = NONE;
  const Node *entry = first, *prototype_entry = NULL;
  for (; entry != end && !(is_entry(entry) && is_computed(f, entry)); entry = entry->next) {
    if (!is_entry(entry)) continue;
    if (is_accessor_entry(entry)) {
      hold_place(f, entry, out);
    } else if (!sets_prototype(f, entry)) {
      define_entry(f, entry, out, false);
    } else if (entry->last->kind != NODE_NULL && !prototype_entry) {
      prototype_entry = entry;
      prototype = temporary(f);
      top = f->code.top;
      lower_into(f, entry->last, prototype);
    }
    f->code.top = top;
  }
  if (prototype_entry) emit(f, prototype_entry->span, OP_LITERAL_PROTOTYPE, out, prototype, 0);
  for (const Node *accessor = first; accessor != entry; accessor = accessor->next) {
    if (is_accessor_entry(accessor) && !is_overridden(f, accessor, end))
      define_entry(f, accessor, out, false);
    f->code.top = top;
  }
  return entry;
}

// A literal of the entries from `first` up to `end`.
static void lower_entries(Frame *f, Span span, const Node *first, const Node *end, uint32_t out) {
  uint32_t top = f->code.top;
  create_object(f, span, first, end, out);
  for (const Node *entry = lower_template_entries(f, first, end, out); entry != end; entry = entry->next) {
    f->code.top = top;
    if (!is_entry(entry)) continue;
    if (entry->kind == NODE_SPREAD) {
      if (entry != first) emit(f, entry->span, OP_SPREAD_OBJECT, out, lower_value(f, entry->first), 0);
    } else if (!sets_prototype(f, entry)) {
      define_entry(f, entry, out, true);
    } else if (entry->last->kind != NODE_NULL) {
      emit(f, entry->span, OP_LITERAL_PROTOTYPE, out, lower_value(f, entry->last), 0);
    }
  }
  f->code.top = top;
}

static const Node *next_spread(const Node *entry) {
  while (entry && entry->kind != NODE_SPREAD) entry = entry->next;
  return entry;
}

// Before ES2018, TypeScript turns `{ a, ...b, c }` into `Object.assign(Object.assign({ a }, b), { c })`.
static void lower_assigned_entries(Frame *f, const Node *node, uint32_t out) {
  const Node *entry = next_spread(node->first);
  lower_entries(f, node->span, node->first, entry, out);
  for (uint32_t top = f->code.top; entry; f->code.top = top) {
    const Node *end = entry->kind == NODE_SPREAD ? entry->next : next_spread(entry);
    uint32_t window = builtin_window(f, entry->span, "Object", "assign", 2);
    emit_move(f, entry->span, window + 2, out);
    if (entry->kind == NODE_SPREAD) {
      lower_into(f, entry->first, window + 3);
    } else {
      lower_entries(f, entry->span, entry, end, window + 3);
    }
    emit(f, entry->span, OP_CALL, window, window, 2)->marks |= IR_MARK_DOWNLEVELLED;
    entry = end;
  }
}

void lower_object(Frame *f, const Node *node, uint32_t out) {
  Binding *home = node->binding;
  if (home) allocate_binding(f, node->span, home);
  if (tree_targets_before(f->tree, 2018)) {
    lower_assigned_entries(f, node, out);
  } else {
    lower_entries(f, node->span, node->first, NULL, out);
  }
  if (home) store_binding(f, node->span, home, out);
}

void lower_array(Frame *f, const Node *node, uint32_t out) {
  uint32_t top = f->code.top;
  emit(f, node->span, OP_NEW_ARRAY, out, 0, 0);
  uint8_t flags = 0;
  EACH_CHILD(element, node) {
    if (element->kind == NODE_HOLE) {
      emit(f, element->span, OP_ARRAY_HOLE, out, 0, 0);
    } else if (element->kind == NODE_SPREAD) {
      emit(f, element->span, OP_ARRAY_SPREAD, out, lower_value(f, element->first), 0)->flags =
          element == node->first ? IR_FLAG_LEADING : 0;
      flags = IR_FLAG_AFTER_SPREAD;
    } else {
      emit(f, element->span, OP_ARRAY_ADD, out, lower_value(f, element), 0)->flags = flags;
    }
    f->code.top = top;
  }
  Instr *end = emit(f, node->span, OP_END_ARRAY, out, 0, 0);
  if (node->kind == NODE_ARGUMENTS) end->flags = IR_FLAG_SYNTHETIC;
  if (node->flags & IS_GENERATED) end->marks |= IR_MARK_GENERATED;
}

// The text between two substitutions; NULL stands for either end of the template.
static Span chunk_between(const Node *template, const Node *before, const Node *after) {
  uint32_t start = before ? before->span.end : template->span.start + 1;
  uint32_t end = after ? after->span.start : template->span.end - 1;
  return (Span){start, end > start ? end : start};
}

void lower_template(Frame *f, const Node *node, uint32_t out) {
  uint32_t part = temporary(f);
  uint32_t head = literal_cooked(f->tree, chunk_between(node, NULL, node->first));
  emit(f, node->span, OP_STRING, out, module_name(f->unit, head), 0);
  EACH_CHILD(substitution, node) {
    const Node *expression = substitution->kind == NODE_SUBSTITUTION ? substitution->first : substitution;
    emit(f, substitution->span, OP_TO_STRING, part, lower_value(f, expression), 0);
    emit(f, node->span, OP_ADD, out, out, part);
    f->code.top = part + 1;
    Span chunk = chunk_between(node, substitution, substitution->next);
    if (chunk.start == chunk.end) continue;
    emit(f, chunk, OP_STRING, part, module_name(f->unit, literal_cooked(f->tree, chunk)), 0);
    emit(f, node->span, OP_ADD, out, out, part);
  }
}

static void emit_chunks(Frame *f, const Node *node, uint32_t out, uint32_t read(Tree *, Span)) {
  uint32_t text = temporary(f);
  emit(f, node->span, OP_NEW_ARRAY, out, 0, 0);
  for (const Node *before = NULL, *after = node->first;; before = after, after = after->next) {
    Span chunk = chunk_between(node, before, after);
    emit(f, chunk, OP_STRING, text, module_name(f->unit, read(f->tree, chunk)), 0);
    emit(f, chunk, OP_ARRAY_ADD, out, text, 0);
    if (!after) break;
  }
  emit(f, node->span, OP_END_ARRAY, out, 0, 0)->flags = IR_FLAG_FROZEN;
}

void lower_template_strings(Frame *f, const Node *node, uint32_t out) {
  uint8_t marks = begin_generated(f);
  uint32_t raw = temporary(f);
  emit_chunks(f, node, out, literal_cooked);
  emit_chunks(f, node, raw, literal_raw);
  emit(f, node->span, OP_DEFINE_NAMED, out, raw, module_word(f->unit, "raw"))->flags = IR_FLAG_MEMBER;
  f->code.marks = marks;
  f->code.top = raw;
}

void lower_regexp(Frame *f, const Node *node, uint32_t out) {
  Span source = {node->span.start + 1, node->span.end};
  while (source.end > source.start && f->tree->source.bytes[source.end - 1] != '/') source.end--;
  if (source.end <= source.start) {
    emit(f, node->span, OP_OPAQUE, out, IR_TYPE_OBJECT, 0);
    return;
  }
  uint32_t flags = module_name(f->unit, literal_raw(f->tree, (Span){source.end, node->span.end}));
  source.end--;
  emit(f, node->span, OP_REGEXP, out, module_name(f->unit, literal_raw(f->tree, source)), flags);
}
