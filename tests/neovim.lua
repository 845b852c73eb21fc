-- Waits for a diagnostic, accepts its first quick fix, saves, and prints what was underlined.
local function wait(what, condition)
  assert(vim.wait(180000, condition, 20), "timed out waiting for " .. what)
end

local ok, problem = pcall(function()
  wait("a diagnostic", function() return #vim.diagnostic.get(0) > 0 end)
  local found = vim.diagnostic.get(0)[1]
  io.stdout:write(vim.api.nvim_buf_get_text(0, found.lnum, found.col, found.end_lnum, found.end_col, {})[1])

  vim.ui.select = function(actions, _, choose) choose(actions[1], 1) end
  vim.api.nvim_win_set_cursor(0, { found.lnum + 1, found.col })
  vim.lsp.buf.code_action()
  wait("the fix", function() return vim.bo.modified end)
  wait("the diagnostic to go", function() return #vim.diagnostic.get(0) == 0 end)
  vim.cmd("silent write")
end)
io.stderr:write(ok and "" or problem)
vim.cmd(ok and "quitall" or "cquit")
