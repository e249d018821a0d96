// The cures that several rules share, and the pieces that a rule builds its own from. A remedy with no
// repairs means that there is no safe cure.
#pragma once
#include "rules/cures/usage.h"
#include "rules/measured/bill.h"

// Initialises the optional fields of the objects and of their whole family: curing one of several gains
// nothing.
Remedy cure_by_initialising(Check *check, const Cause *cause, Level level);
// Gives one order to the literals that meet, or to them and to what `JSON.parse` makes.
Remedy cure_by_reshaping(Check *check, const Cause *cause);
// Keeps strings and numbers from the tests of a property that they lack.
Remedy cure_by_guarding(Check *check, const Cause *cause, Level level);
// The same, for every hot test in the file.
Remedy cure_by_guarding_file(Check *check, uint32_t file);
// Spares the lookup of a method at each busy call that a measured run saw strings of many kinds reach.
Remedy cure_string_calls(Check *check);
// Has plain stores make the copies that `Object.create` makes from descriptors, if the charge is at one.
Remedy cure_descriptors(Check *check, const Charge *charge);
Remedy cure_operations(Check *check, const OperationCause *cause);
// Takes the prototype from the table that a measured access reads.
Remedy cure_lookups(Check *check, const Bill *bill, const Charge *charge);

typedef void Planner(Check *check, Remedy *remedy, const Cause *cause);
// Plans the repair of the cause and, if it has one, of each cause that was merged into it.
Remedy cure_each_merged(Check *check, const Cause *cause, Level level, Planner *plan);

// False for a note in cold code: an edit that a program could observe must have something to gain.
bool cure_pays(const Check *check, const Cause *cause, Level level);
// Does nothing if the remedy has a repair at that place.
void remedy_add(Check *check, Remedy *remedy, Repair repair);
// A comment that suppresses the running rule at `place` will withhold the repair.
void repair_blame(Check *check, Repair *repair, Place place);
bool has_operand(const Check *check, const Operation *operation, uint32_t kind);
RepairKeys repair_key(Check *check, uint32_t key);
