#include "rules/check.h"

static const Rule RULES[] = {
    {"conditional-field", LEVEL_WARNING, "Only some objects of one kind get a property while being built",
     check_conditional_field},
    {"late-field", LEVEL_WARNING, "A property is added after construction, so old and new objects differ",
     check_late_field},
    {"order-divergence", LEVEL_WARNING, "The same properties in another order meet at one access",
     check_order_divergence},
    {"construction-divergence", LEVEL_WARNING,
     "Objects that look alike but were made differently meet at one access", check_construction_divergence},
    {"class-per-call", LEVEL_WARNING, "A class or prototype is made anew on each call", check_class_per_call},
    {"delete-property", LEVEL_WARNING, "A `delete` takes a record out of fast mode", check_delete_property},
    {"dictionary-mode", LEVEL_WARNING, "A record is stored as a hash table", check_dictionary_mode},
    {"holey-array", LEVEL_WARNING, "An array gets holes, or becomes sparse", check_holey_array},
    {"elements-transition", LEVEL_WARNING, "An array of numbers widens to hold another kind of value",
     check_elements_transition},
    {"field-representation", LEVEL_WARNING, "A numeric field changes how it is stored",
     check_field_representation},
    {"prototype-mutation", LEVEL_WARNING, "A prototype is swapped or changed after objects use it",
     check_prototype_mutation},
    {"polymorphic-site", LEVEL_WARNING, "Two to four shapes reach one access", check_polymorphic_site},
    {"megamorphic-site", LEVEL_WARNING, "Five or more shapes reach one access", check_megamorphic_site},
    {"expectation", LEVEL_ERROR, "An access under `shapelint-expect` sees more shapes than it allows", NULL},
    {"unused-suppression", LEVEL_WARNING, "A `shapelint-disable` comment suppresses nothing", NULL},
};

uint32_t rule_count(void) { return COUNT_OF(RULES); }

const Rule *rule_at(uint32_t index) { return &RULES[index]; }

const Rule *rule_find(const char *id) {
  for (uint32_t i = 0; i < rule_count(); i++)
    if (strcmp(RULES[i].id, id) == 0) return &RULES[i];
  return NULL;
}

const char *rule_for_cause(CauseKind kind) {
  switch (kind) {
    case CAUSE_CONDITIONAL_FIELD: return "conditional-field";
    case CAUSE_LATE_FIELD: return "late-field";
    case CAUSE_ORDER: return "order-divergence";
    case CAUSE_CONSTRUCTION: return "construction-divergence";
    case CAUSE_CLASS_PER_CALL: return "class-per-call";
    case CAUSE_FEW_KINDS: return "polymorphic-site";
    case CAUSE_MANY_KINDS: return "megamorphic-site";
    case CAUSE_DELETE: return "delete-property";
    case CAUSE_DICTIONARY: return "dictionary-mode";
    case CAUSE_HOLES:
    case CAUSE_SPARSE: return "holey-array";
    case CAUSE_WIDENING: return "elements-transition";
    case CAUSE_PROTOTYPE_SWAP: return "prototype-mutation";
    case CAUSE_BOXED_FIELD:
    case CAUSE_MIXED_FIELD:
    case CAUSE_DEPRECATED_FIELD: break;
  }
  return "field-representation";
}

void rules_check(const Facts *facts, const CauseFilter *filter, Findings *out) {
  Arena scratch = {0};
  Causes causes = causes_find(&scratch, facts, filter);
  Check check = {.facts = facts, .causes = &causes, .out = out, .scratch = &scratch};
  for (uint32_t i = 0; i < rule_count(); i++) {
    check.rule = &RULES[i];
    if (check.rule->check) check.rule->check(&check);
  }
  arena_free(&scratch);
}
