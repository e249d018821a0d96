// Numeric fields whose representation changed, and the accesses to the numbers in them.
#include "causes/blame.h"

// The events in the life of one field, or NONE.
typedef struct {
  uint32_t first, deprecation, generalisation;
  double heat, number_heat, double_heat;
} Field;

typedef struct {
  Causes *causes;
  Table ids;  // By the map that owns the field.
  Table keys; // Those of the fields that changed.
  Vec(Field) fields;
} Fields;

static void read_events(Fields *fields) {
  const Facts *facts = fields->causes->facts;
  Arena *arena = fields->causes->arena;
  for (uint32_t id = 0; id < facts->field_events.count; id++) {
    const FieldEvent *event = &facts->field_events.items[id];
    uint32_t *slot = table_slot(arena, &fields->ids, event->owner.index);
    if (*slot == NONE) {
      *slot = fields->fields.count;
      vec_push(arena, &fields->fields, (Field){.first = NONE, .deprecation = NONE, .generalisation = NONE});
    }
    Field *field = &fields->fields.items[*slot];
    if (event->change == FIELD_INITIALISED) {
      if (field->first == NONE) field->first = id;
      continue;
    }
    uint32_t *change = event->change == FIELD_DEPRECATED ? &field->deprecation : &field->generalisation;
    if (*change == NONE) *change = id;
    table_set(arena, &fields->keys, event->key, 0);
  }
}

static Field *field_of(const Fields *fields, const Site *site, const Sighting *sighting) {
  if (sighting->step == NONE || tally_total(&sighting->tally) == 0) return NULL;
  if (site_map_index(site, sighting->map) == NONE) return NULL;
  MapId owner = map_field_owner(fields->causes->facts->maps, sighting->map, (KeyId){site->key});
  uint32_t id = map_equal(owner, NO_MAP) ? NONE : table_get(&fields->ids, owner.index);
  return id == NONE ? NULL : &fields->fields.items[id];
}

static double heat_of(const Site *site, const Sighting *sighting, uint32_t count) {
  return sighting_heat(site, sighting) * count / (double)tally_total(&sighting->tally);
}

static void measure(Fields *fields, Field *field, uint32_t site_id, const Sighting *sighting) {
  const Site *site = &fields->causes->facts->sites.items[site_id];
  field->heat += sighting_heat(site, sighting);
  field->number_heat += heat_of(site, sighting, sighting->doubles + sighting->smis);
  field->double_heat += heat_of(site, sighting, sighting->doubles);
}

typedef struct {
  CauseKind kind;
  uint32_t event, rival;
} Diagnosis;

static Diagnosis diagnose(const Facts *facts, const Field *field) {
  if (field->generalisation == NONE)
    return (Diagnosis){CAUSE_DEPRECATED_FIELD, field->deprecation, field->first};
  if (field->number_heat < NUMERIC_FIELD_SHARE * field->heat) return (Diagnosis){.event = NONE};
  bool holds_doubles = field->double_heat >= DOUBLE_SHARE * field->heat;
  CauseKind kind = holds_doubles ? CAUSE_BOXED_FIELD : CAUSE_MIXED_FIELD;
  // The blame lies with the value that is no number, whichever came first.
  if (facts->field_events.items[field->generalisation].from != REPRESENTATION_HEAP_OBJECT)
    return (Diagnosis){kind, field->generalisation, field->first};
  return (Diagnosis){kind, holds_doubles ? field->first : NONE, field->generalisation};
}

static void charge(Fields *fields, Field *field, uint32_t site_id, const Sighting *sighting) {
  Causes *causes = fields->causes;
  const Site *site = &causes->facts->sites.items[site_id];
  Diagnosis diagnosis = diagnose(causes->facts, field);
  if (diagnosis.event == NONE || sighting->doubles + sighting->smis == 0) return;
  const FieldEvent *event = &causes->facts->field_events.items[diagnosis.event];
  if (event->place.file == NONE || event->flags & (STEP_ERROR_PATH | STEP_GENERATED | STEP_EXPORTS)) return;

  SlowAccess access = {.site = site_id,
                       .step = sighting->step,
                       .other = NONE,
                       .heat = heat_of(site, sighting, sighting->doubles + sighting->smis),
                       .evidence = sighting_evidence(site, sighting)};
  Cause *cause = cause_at(causes, diagnosis.kind, event->place, sighting->step);
  cause_add_key(causes, cause, event->key);
  if (!cause_add_access(causes, cause, access)) return;
  cause->step = sighting->step;
  cause->function = event->function;
  cause->key = event->key;
  cause->event = diagnosis.event;
  cause->rival = diagnosis.rival;
}

typedef void Visitor(Fields *fields, Field *field, uint32_t site, const Sighting *sighting);

static void visit_accesses(Fields *fields, Visitor *visit) {
  const Facts *facts = fields->causes->facts;
  for (uint32_t id = 0; id < facts->sites.count; id++) {
    const Site *site = &facts->sites.items[id];
    if (site->key == NONE || site->on_error_path || table_get(&fields->keys, site->key) == NONE) continue;
    for (uint32_t i = 0; i < site->sightings.count; i++) {
      Field *field = field_of(fields, site, &site->sightings.items[i]);
      if (field) visit(fields, field, id, &site->sightings.items[i]);
    }
  }
}

void find_field_changes(Causes *causes) {
  Fields fields = {.causes = causes};
  read_events(&fields);
  visit_accesses(&fields, measure);
  visit_accesses(&fields, charge);
}
