#include "rules/rule.h"

static const Rule RULES[] = {
    {"conditional-field", LEVEL_WARNING, "Only some objects of one kind get a property while being built",
     NULL},
    {"late-field", LEVEL_WARNING, "A property is added after construction, so old and new objects differ",
     NULL},
    {"order-divergence", LEVEL_WARNING, "The same properties in another order meet at one access", NULL},
    {"construction-divergence", LEVEL_WARNING,
     "Objects that look alike but were made differently meet at one access", NULL},
    {"class-per-call", LEVEL_WARNING, "A class or prototype is made anew on each call", NULL},
    {"delete-property", LEVEL_WARNING, "A `delete` takes a record out of fast mode", NULL},
    {"dictionary-mode", LEVEL_WARNING, "A record is stored as a hash table", NULL},
    {"holey-array", LEVEL_WARNING, "An array gets holes, or becomes sparse", NULL},
    {"elements-transition", LEVEL_WARNING, "An array of numbers widens to hold another kind of value", NULL},
    {"field-representation", LEVEL_WARNING, "A numeric field changes how it is stored", NULL},
    {"prototype-mutation", LEVEL_WARNING, "A prototype is swapped or changed after objects use it", NULL},
    {"polymorphic-site", LEVEL_NOTE, "Two to four shapes reach one access", NULL},
    {"megamorphic-site", LEVEL_WARNING, "Five or more shapes reach one access", NULL},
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

void rules_check(const Facts *facts, Findings *out) {
  (void)facts;
  (void)out;
}
