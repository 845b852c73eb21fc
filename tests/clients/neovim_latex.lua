-- Accepts the fixes in each file of a paper. Then it edits a macro, which must reach the chapter.
local function wait_for(buffer, count)
  local function reached() return #vim.diagnostic.get(buffer) == count end
  assert(vim.wait(180000, reached, 20), "timed out waiting for " .. count .. " diagnostics")
end

local ok, problem = pcall(function()
  vim.ui.select = function(actions, _, choose) choose(actions[1], 1) end
  for _, name in ipairs({ "chapters/one.tex", "main.tex" }) do
    vim.cmd.edit("paper/" .. name)
    wait_for(0, 1)
    local found = vim.diagnostic.get(0)[1]
    vim.api.nvim_win_set_cursor(0, { found.lnum + 1, found.col })
    vim.lsp.buf.code_action()
    wait_for(0, 0)
    vim.cmd("silent write")
  end

  local chapter = vim.fn.bufnr("paper/chapters/one.tex")
  vim.cmd.edit("paper/preamble.tex")
  vim.cmd([[silent %s/hide}\[1\]{}/hide}[1]{#1}/]])
  wait_for(chapter, 1)
  vim.cmd("bdelete!")
  wait_for(chapter, 0)
end)
io.stderr:write(ok and "" or problem)
vim.cmd(ok and "quitall" or "cquit")
