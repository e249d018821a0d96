// The code examples in a package's README.
#pragma once
#include "project/files/component.h"
#include "project/project.h"

// The README in this folder, or NULL.
File *readme_in(Project *project, const File *folder);
// Its fenced JavaScript and TypeScript, as one program, since later examples build on earlier ones.
ComponentScripts readme_scripts(Arena *arena, Text markdown);
