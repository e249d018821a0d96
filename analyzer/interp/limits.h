// Every budget of the interpreter.
#pragma once

enum { MAX_STRING_LENGTH = 1 << 16 };
