// The client's inputs start unknown. When the code first uses one as an object, it may become an object of
// the program's own that has the properties which that parameter is known to need.
#include "clients/synthetic/explorer.h"

static uint32_t part_of(void *context, uint32_t origin, Key key) {
  Explorer *explorer = context;
  const Origin *whole = &explorer->origins.items[origin];
  if (whole->depth >= ORIGIN_DEPTH) return NONE;
  if (key.kind == KEY_NAME && whole->last_key == key.id + 1) return whole->last_part;
  const KeyInfo *info = key.kind == KEY_NAME ? key_info(explorer->heap, key.id) : NULL;
  uint32_t part = origin_with(explorer, hash_mix(whole->seed, info && !info->is_invented ? info->hash : 0),
                              whole->depth + 1);
  explorer->origins.items[origin].last_key = info ? key.id + 1 : 0;
  explorer->origins.items[origin].last_part = part;
  return part;
}

Value input_new(Explorer *explorer, uint64_t origin_seed, const IrParameter *declared, uint64_t seed) {
  Types types = declared ? types_of_declared(declared->type) : TYPE_ANY;
  if (types == TYPE_OBJECT) types = TYPE_ANY & ~TYPE_NULLISH; // A type's name may stand for anything.
  Value value = unknown_new(explorer->heap, declared && declared->array ? TYPE_ARRAY : types, seed);
  Unknown *input = as_unknown(value);
  if (declared && declared->array) input->element_types = (uint16_t)types;
  if (declared && declared->optional) input->types |= TYPE_UNDEFINED;
  input->source = SOURCE_INPUT;
  input->origin = origin_with(explorer, origin_seed, 0);
  return value;
}

static void become(Explorer *explorer, Unknown *input, uint32_t kind) {
  Object *object = pool_obtain(explorer, kind, episode_salted(explorer->vm, input->seed));
  if (!object || !is_hole(input->resolved)) return;
  unknown_resolve(explorer->heap, input, object_value(object));
  object_add_flags(explorer->heap, object, OBJECT_SUPPLIED);
  const Entry *caller = explorer->calling == NONE ? NULL : &explorer->entries.items[explorer->calling];
  if (caller && caller->kind == ENTRY_CALL && !caller->is_internal && input->origin != NONE &&
      explorer->origins.items[input->origin].seed == hash_mix(caller->seed, 0)) {
    pool_note_user(explorer, kind, explorer->calling);
  }
  episode_scale_credibility(explorer->vm, GUESS_CREDIBILITY);
}

static void use(void *context, Unknown *input, Key key) {
  Explorer *explorer = context;
  origin_note_use(explorer, input->origin, key);
  if (input->fields || input->is_guessed || !(input->types & TYPE_REFERENCE)) return;
  unknown_touch(explorer->heap, input);
  input->is_guessed = true;
  Origin *origin = &explorer->origins.items[input->origin];
  uint64_t seed = episode_salted(explorer->vm, input->seed);
  if (origin->builtin & input->types) {
    if (key.kind != KEY_UNKNOWN && happens(seed, 0, GUESSES))
      unknown_narrow(explorer->heap, input, origin->builtin);
    return;
  }
  if (origin->kinds.count == 0 || !(input->types & TYPE_OBJECT) || !happens(seed, 0, GUESSES)) return;
  become(explorer, input, origin->kinds.items[hash_mix(seed, 1) % origin->kinds.count]);
}

static void instance(void *context, Unknown *unknown, Object *prototype) {
  Explorer *explorer = context;
  if (explorer->round == 0 || unknown->fields || NAME_CONSTRUCTOR >= explorer->owners.count) return;
  const Owners *classes = &explorer->owners.items[NAME_CONSTRUCTOR];
  uint64_t seed = episode_salted(explorer->vm, unknown->seed);
  uint32_t chosen = NONE, matches = 0;
  for (uint32_t i = 0; i < classes->count && matches < MOST_GUESSES; i++) {
    if (!ids_contain(&explorer->kinds.items[classes->items[i].kind].prototypes, prototype->id)) continue;
    if (hash_mix(seed, matches) % (matches + 1) == 0) chosen = classes->items[i].kind;
    matches++;
  }
  if (chosen != NONE) become(explorer, unknown, chosen);
}

// A callback is the client's own code: it uses the library in turn, and what it returns is another input.
static void called(void *context, const Unknown *input, Unknown *result) {
  Explorer *explorer = context;
  result->origin = part_of(explorer, input->origin, name_key(NAME_CONSTRUCTOR));
  result->depth = (uint8_t)(input->depth + 1);
  act_as_callback(explorer, result->seed);
}

static void escape(void *context, Value value) {
  Explorer *explorer = context;
  if (explorer->round > 0) {
    pool_add(explorer, value);
  } else if (explorer->escaped.count < MOST_EXPORTED_OBJECTS) {
    vec_push(&explorer->arena, &explorer->escaped, value);
  }
}

void inputs_connect(Explorer *explorer) {
  run_connect(explorer->vm, (ClientHooks){.context = explorer,
                                          .use = use,
                                          .part = part_of,
                                          .instance = instance,
                                          .called = called,
                                          .escape = escape});
}
