// The ignore rules of git that hold in a folder.
#pragma once
#include "project/files/patterns.h"

// NULL stands for no rules.
typedef struct Gitignore Gitignore;

// The rules inside `folder`, given those that hold where it lies.
const Gitignore *gitignore_enter(Project *project, const Gitignore *outer, const File *folder);
// The rules that hold where `folder` lies; none if they ignore the folder itself, which the user then asked
// for.
const Gitignore *gitignore_above(Project *project, const File *folder);
const Gitignore *gitignore_everything(void);
bool gitignore_ignores(const Gitignore *rules, const File *file);
