// The scripts of Vue and Svelte components.
#pragma once
#include "project/files/source.h"

typedef struct {
  Text code; // As long as the component, and blank outside its scripts, so that offsets hold for both.
  Language language;
  const char *problem; // Why a script was left out, or NULL.
} ComponentScripts;

ComponentScripts component_scripts(Arena *arena, Text component);
