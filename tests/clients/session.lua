-- Types a risky prompt into texts.py, looks at it, applies both quick fixes and saves.
local config, risky = arg[1], arg[2]
vim.lsp.config("promptsieve", dofile(config))
vim.lsp.enable("promptsieve")
vim.cmd.edit("texts.py")

local function wait_for(what, is_done)
  assert(vim.wait(20000, is_done, 10), "waited in vain for " .. what)
end

local function wait_for_findings(count)
  wait_for(count .. " findings", function() return #vim.diagnostic.get(0) == count end)
end

local function fix(title)
  vim.lsp.buf.code_action({ apply = true, filter = function(action) return action.title == title end })
end

wait_for("the server", function() return #vim.lsp.get_clients({ bufnr = 0 }) == 1 end)
vim.api.nvim_buf_set_lines(0, 0, -1, true, { ('DESK = "%s"'):format(risky) })
wait_for_findings(2)

local found = vim.diagnostic.get(0)[1]
local words = vim.api.nvim_buf_get_text(0, found.lnum, found.col, found.end_lnum, found.end_col, {})[1]
assert(vim.endswith(words, "$200"), "underlined: " .. words)

vim.api.nvim_win_set_cursor(0, { 1, found.col })
local hovers = vim.lsp.buf_request_sync(0, "textDocument/hover", vim.lsp.util.make_position_params(0, "utf-16"), 20000)
assert(hovers[1].result.contents.value:find(risky, 1, true), vim.inspect(hovers))

fix("Add a non-override clause")
wait_for_findings(1)
fix("Suppress high-risk-prompt with a comment")
wait_for_findings(0)
vim.cmd.write()
