// An explanation for a program.
#include "report/formats/json.h"

#include "explain/render.h"

static void add_remark(cJSON *list, const Analysis *analysis, Place place, const char *text) {
  cJSON *object = json_append_object(list);
  cJSON_AddStringToObject(object, "message", text);
  if (place.file != NONE) json_add_start(object, analysis, place);
}

static void add_remarks(cJSON *list, const Analysis *analysis, const Remarks *remarks) {
  for (uint32_t i = 0; i < remarks->count; i++)
    add_remark(list, analysis, remarks->items[i].place, remarks->items[i].text);
}

static void add_origin(cJSON *list, const Analysis *analysis, const Origin *origin) {
  cJSON *object = json_append_object(list);
  json_add_start(object, analysis, origin->place);
  cJSON_AddStringToObject(object, "code", origin->code);
  cJSON *conditions = cJSON_AddArrayToObject(object, "conditions");
  for (uint32_t i = 0; i < origin->conditions.count; i++)
    add_remark(conditions, analysis, origin->conditions.items[i].place, origin->conditions.items[i].text);
}

static void add_node(cJSON *list, const Analysis *analysis, const Explanation *explanation,
                     const TreeNode *node) {
  cJSON *object = json_append_object(list);
  if (node->parent != NONE) cJSON_AddNumberToObject(object, "parent", node->parent);
  cJSON_AddStringToObject(object, "label", node->label);
  if (node->layout != NONE)
    cJSON_AddStringToObject(object, "map", explanation->layouts.items[node->layout].name);
  cJSON_AddBoolToObject(object, "parts", node->parts);
  cJSON *origins = cJSON_AddArrayToObject(object, "origins");
  for (uint32_t i = 0; i < node->origins.count; i++) add_origin(origins, analysis, &node->origins.items[i]);
}

static void add_field(cJSON *list, const Field *field) {
  const MapProperty *property = &field->property;
  cJSON *object = json_append_object(list);
  cJSON_AddStringToObject(object, "name", field->name);
  cJSON_AddStringToObject(object, "storage",
                          property->is_accessor   ? "accessor"
                          : property->is_inobject ? "in-object"
                                                  : "out-of-object");
  cJSON_AddBoolToObject(object, "hot", field->is_hot);
  if (property->is_accessor) return;
  cJSON_AddNumberToObject(object, "slot", field->slot);
  if (property->representation != REPRESENTATION_NONE)
    cJSON_AddStringToObject(object, "representation", representation_name(property->representation));
}

static void add_layout(cJSON *list, const Layout *layout) {
  cJSON *object = json_append_object(list);
  cJSON_AddStringToObject(object, "name", layout->name);
  cJSON_AddStringToObject(object, "root", layout->root);
  cJSON_AddBoolToObject(object, "dictionary", layout->info.is_dictionary);
  cJSON_AddStringToObject(object, "elements", elements_kind_name(layout->info.elements));
  cJSON_AddNumberToObject(object, "inObjectSlots", layout->info.inobject_slots);
  cJSON *fields = cJSON_AddArrayToObject(object, "fields");
  for (uint32_t i = 0; i < layout->fields.count; i++) add_field(fields, &layout->fields.items[i]);
}

cJSON *explanation_json(const Analysis *analysis, const Explanation *explanation) {
  cJSON *object = cJSON_CreateObject();
  bool is_access = explanation->subject == SUBJECT_ACCESS;
  cJSON_AddStringToObject(object, "subject", is_access ? "access" : "creation");
  json_add_start(object, analysis, explanation->place);
  if (is_access) cJSON_AddStringToObject(object, "state", cache_state_name(explanation->state));
  cJSON_AddStringToObject(object, "message", explanation->headline);
  cJSON *tree = cJSON_AddArrayToObject(object, "tree"), *maps = cJSON_AddArrayToObject(object, "maps");
  for (uint32_t i = 0; i < explanation->nodes.count; i++)
    add_node(tree, analysis, explanation, &explanation->nodes.items[i]);
  for (uint32_t i = 0; i < explanation->layouts.count; i++) add_layout(maps, &explanation->layouts.items[i]);
  add_remarks(cJSON_AddArrayToObject(object, "partings"), analysis, &explanation->partings);
  add_remarks(cJSON_AddArrayToObject(object, "notes"), analysis, &explanation->notes);
  return object;
}
