-- Prints what is underlined in each file. In the last, it pauses, dismisses, and comes back from each.
local function shown(count)
  local function condition() return #vim.diagnostic.get(0) == count end
  assert(vim.wait(60000, condition, 20), debug.traceback("timed out waiting for " .. count))
end

local function choose(title)
  vim.ui.select = function(items, options, chosen)
    for index, item in ipairs(items) do
      if options.format_item(item):find(title, 1, true) then return chosen(item, index) end
    end
    error("there is no " .. title)
  end
end

local function act(title, count)
  choose(title)
  vim.lsp.buf.code_action()
  shown(count)
end

local function run(command, count)
  vim.cmd.Gec(command)
  shown(count)
end

local ok, problem = pcall(function()
  for number = 1, vim.fn.argc() do
    vim.cmd("silent argument " .. number)
    shown(1)
    local found = vim.diagnostic.get(0)[1]
    io.stdout:write(vim.fn.getline(found.lnum + 1):sub(found.col + 1, found.end_col), "\n")
    vim.api.nvim_win_set_cursor(0, { found.lnum + 1, found.col })
  end
  act("Pause checking", 0)
  act("Resume checking", 1)
  run("pause", 0)
  run("resume", 1)
  act("to your dictionary", 0)
  act("Undo: Add", 1)
  act("Switch off spelling", 0)
  run("undo", 1)
  act("Ignore this finding", 0)
  choose("We saw [teh] dog")
  run("listIgnored", 1)
end)
io.stderr:write(ok and "" or problem)
vim.cmd(ok and "quitall" or "cquit")
