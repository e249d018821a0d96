// The code examples in a package's README.
#pragma once
#include "project/files/component.h"
#include "project/project.h"

// The README in this folder, or NULL.
File *readme_in(Project *project, const File *folder);
// Its fenced JavaScript and TypeScript, as one program, since later examples build on earlier ones. If they
// use the package by its name and never import it, the program does so first.
ComponentScripts readme_scripts(Arena *arena, Text markdown, const char *package_name);
