// Where each map keeps its fields.
#include "explain/explainer.h"
#include "report/terminal/page.h"

enum { LETTERS = 26 };

static const char *layout_name(Arena *arena, uint32_t index) {
  char letter = (char)('A' + index % LETTERS);
  return index < LETTERS ? arena_format(arena, "%c", letter)
                         : arena_format(arena, "%c%u", letter, index / LETTERS + 1);
}

static const char *summary_of(Arena *arena, const MapInfo *info, uint32_t outside) {
  static const char *const integrity_names[] = {[INTEGRITY_NONEXTENSIBLE] = "not extensible",
                                                [INTEGRITY_SEALED] = "sealed",
                                                [INTEGRITY_FROZEN] = "frozen"};
  Buffer summary = {.arena = arena};
  if (info->is_dictionary) {
    buffer_add_string(&summary, "dictionary, ");
  } else if (info->root_kind == ROOT_PROTOTYPE) {
    buffer_add_string(&summary, "a prototype's own map, ");
  } else if (info->root_kind != ROOT_ARRAY && info->root_kind != ROOT_BUILTIN) {
    buffer_format(&summary, "%s, ", counted(arena, info->inobject_slots, "in-object slot"));
  }
  if (outside) buffer_format(&summary, "%s out of object, ", counted(arena, outside, "field"));
  if (info->integrity != INTEGRITY_OPEN) buffer_format(&summary, "%s, ", integrity_names[info->integrity]);
  buffer_add_string(&summary, elements_kind_name(info->elements));
  return buffer_string(&summary);
}

static Layout layout_of(const Draft *draft, MapId map, uint32_t index) {
  const Facts *facts = draft->facts;
  Layout layout = {.name = layout_name(draft->arena, index),
                   .root = facts_root_name(facts, map),
                   .map = map,
                   .info = map_info(facts->maps, map)};
  MapProperty *properties = ARENA_ARRAY(draft->arena, MapProperty, layout.info.property_count);
  map_properties(facts->maps, map, properties);
  uint32_t inside = 0, outside = 0;
  for (uint32_t i = 0; i < layout.info.property_count; i++) {
    uint32_t key = properties[i].key.index;
    Field field = {.name = facts_key_text(facts, key),
                   .property = properties[i],
                   .is_accessed = draft->site && draft->site->key == key,
                   .is_hot = table_get(&draft->index->hot_fields, table_pair(map.index, key)) != NONE};
    if (!properties[i].is_accessor) field.slot = properties[i].is_inobject ? inside++ : outside++;
    vec_push(draft->arena, &layout.fields, field);
  }
  layout.summary = summary_of(draft->arena, &layout.info, outside);
  return layout;
}

static uint64_t field_position(const Field *field) {
  return table_pair(field->property.key.index, field->slot << 1 | field->property.is_inobject);
}

static void mark_differences(Explanation *out) {
  Arena scratch = {0};
  Table counts = {0};
  uint32_t fast_maps = 0;
  for (const Layout *layout = out->layouts.items; layout < out->layouts.items + out->layouts.count;
       layout++) {
    fast_maps += !layout->info.is_dictionary;
    for (uint32_t i = 0; i < layout->fields.count; i++) {
      uint32_t *count = table_slot(&scratch, &counts, field_position(&layout->fields.items[i]));
      *count = *count == NONE ? 1 : *count + 1;
    }
  }
  for (Layout *layout = out->layouts.items; layout < out->layouts.items + out->layouts.count; layout++) {
    for (Field *field = layout->fields.items; field < layout->fields.items + layout->fields.count; field++)
      field->differs = table_get(&counts, field_position(field)) < fast_maps;
  }
  arena_free(&scratch);
}

void draft_layouts(Draft *draft) {
  for (uint32_t i = 0; i < draft->endings.count; i++) {
    Layout layout = layout_of(draft, draft->endings.items[i].map, i);
    vec_push(draft->arena, &draft->out->layouts, layout);
  }
  if (draft->out->layouts.count) mark_differences(draft->out);
}
