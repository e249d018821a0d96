// The language server: LSP 3.17 on standard input and output.
#pragma once
#include "engine/engine.h"

// Serves one client, and gives the exit status. Each analysis starts from `defaults`. If `client_process` is
// not 0, the server ends when that process does.
int lsp_serve(const Request *defaults, uint32_t client_process);
