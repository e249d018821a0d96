// The files that a test runner is configured to load before the tests.
#pragma once
#include "project/project.h"

// From the configuration of the package, or else of its workspace. They are source files, and none is
// installed.
Files find_setup_files(Project *project, const File *package);
