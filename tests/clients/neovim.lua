-- Accepts each diagnostic's first quick fix, saves, and prints what was underlined, one a line.
local function wait(what, condition)
  assert(vim.wait(180000, condition, 20), "timed out waiting for " .. what)
end

local function first()
  local found = vim.diagnostic.get(0)
  table.sort(found, function(a, b) return a.lnum < b.lnum or a.lnum == b.lnum and a.col < b.col end)
  return found[1]
end

local ok, problem = pcall(function()
  vim.ui.select = function(actions, _, choose) choose(actions[1], 1) end
  for left = vim.g.mistakes, 1, -1 do
    wait(left .. " diagnostics", function() return #vim.diagnostic.get(0) == left end)
    local found = first()
    local text = vim.api.nvim_buf_get_text(0, found.lnum, found.col, found.end_lnum, found.end_col, {})
    io.stdout:write(text[1], "\n")

    local before = vim.b.changedtick
    vim.api.nvim_win_set_cursor(0, { found.lnum + 1, found.col })
    vim.lsp.buf.code_action()
    wait("the fix", function() return vim.b.changedtick ~= before end)
  end
  wait("the diagnostics to go", function() return #vim.diagnostic.get(0) == 0 end)
  vim.cmd("silent write")
end)
io.stderr:write(ok and "" or problem)
vim.cmd(ok and "quitall" or "cquit")
