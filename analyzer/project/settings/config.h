// shapelint.json. docs/configuration.md describes it, and shapelint.schema.json must accept the same.
#pragma once
#include "project/files/patterns.h"
#include "shapemodel/target.h"

typedef enum { SETTING_OFF, SETTING_NOTE, SETTING_WARNING, SETTING_ERROR, SETTING_DEFAULT } Setting;

typedef struct {
  const char *rule;
  Setting setting;
} RuleSetting;

typedef Vec(RuleSetting) RuleSettings;

typedef struct {
  Patterns files;
  RuleSettings rules;
} Override;

struct Config {
  const File *file; // NULL where there is no configuration.
  bool has_target;
  Target target;
  RuleSettings rules;
  Vec(Override) overrides;
  Patterns ignore;
  Patterns hot;
  const File *run;        // A saved run, or NULL.
  Files entries, clients; // In path order.
  bool has_clients;       // Even if they are none.
};

// The configuration that governs a folder's files, which is empty if there is none. A mistake in it sets the
// project's error.
const Config *config_for(Project *project, const File *folder);

// Whether one of the configuration's own lists selects the file or folder.
bool config_covers(const Config *config, const Patterns *patterns, const File *file);
Setting config_setting(const Config *config, const File *file, const char *rule);
bool config_has_entry(const Config *config, const File *file);
