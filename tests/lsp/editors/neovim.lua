-- Edits a buffer as a user would, and prints what Neovim then shows, for neovim.mjs to judge.
local TIMEOUT = 60000
local clients_of = vim.lsp.get_clients and function(buffer) return vim.lsp.get_clients({ bufnr = buffer }) end
  or vim.lsp.buf_get_clients

local function wait(what, is_so) assert(vim.wait(TIMEOUT, is_so, 10), 'timed out waiting for ' .. what) end

local function open(name)
  vim.cmd('hide edit ' .. name)
  local buffer = vim.api.nvim_get_current_buf()
  wait('the server', function()
    local _, client = next(clients_of(buffer))
    return client and client.initialized
  end)
  return buffer
end

local function request(buffer, method, params)
  params.textDocument = { uri = vim.uri_from_bufnr(buffer) }
  local _, response = next(assert(vim.lsp.buf_request_sync(buffer, method, params, TIMEOUT)))
  return assert(response.result, vim.inspect(response))
end

local function line_of(buffer, index) return vim.api.nvim_buf_get_lines(buffer, index, index + 1, true)[1] end

local function range(first, last) return { start = { line = first, character = 0 }, ['end'] = { line = last, character = 0 } } end

local function run()
  local main, task = open('main.js'), open('task.js')
  local seen = { clients = vim.tbl_count(vim.tbl_extend('force', clients_of(main), clients_of(task))) }
  local function hover()
    local position = { line = 5, character = line_of(main, 5):find('cost') - 1 }
    return request(main, 'textDocument/hover', { position = position }).contents.value
  end
  seen.hover_before = hover()

  -- Neovim counts bytes and the protocol UTF-16 units, so the characters before the store test both conversions.
  vim.api.nvim_buf_set_lines(task, 3, 4, true, { '    /* é 😀 */ this.trace = [];' })
  local store = line_of(task, 3):find('this') - 1
  vim.api.nvim_buf_set_text(task, 3, store, 3, store, { 'if (traced) ' })
  wait('the warning', function() return #vim.diagnostic.get(task) == 1 end)
  local found = vim.diagnostic.get(task)[1]
  seen.diagnostic = {
    code = found.code,
    is_warning = found.severity == vim.diagnostic.severity.WARN,
    code_under_it = line_of(task, found.lnum):sub(found.col + 1, found.end_col),
  }
  seen.hover_after = hover()
  local hints = request(main, 'textDocument/inlayHint', { range = range(0, vim.api.nvim_buf_line_count(main)) })
  seen.hints = vim.tbl_map(function(hint) return hint.label end, hints)

  for _, action in ipairs(request(task, 'textDocument/codeAction', { range = range(3, 4), context = { diagnostics = {} } })) do
    if action.title:find('on this line') then vim.lsp.util.apply_workspace_edit(action.edit, 'utf-16') end
  end
  wait('the warning to go', function() return #vim.diagnostic.get(task) == 0 end)
  seen.suppressed = line_of(task, 3)
  io.stdout:write(vim.json.encode(seen))
end

local succeeded, problem = xpcall(run, debug.traceback)
if not succeeded then io.stderr:write(problem) end
vim.cmd(succeeded and 'qall!' or 'cquit!')
