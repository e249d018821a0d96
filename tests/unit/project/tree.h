// A project made of files in memory, under a folder that the disk does not have.
#pragma once
#include <setjmp.h>
#include <stdarg.h>
#include <stddef.h>
#include <stdint.h>

#include <cmocka.h>

#include "project/project.h"

// `files` holds a path, its text, the next path, and so on up to NULL. The folder becomes the working
// directory.
void tree_open(Project *project, const char *const *files);
#define TREE(project, ...) tree_open((project), (const char *const[]){__VA_ARGS__, NULL})
