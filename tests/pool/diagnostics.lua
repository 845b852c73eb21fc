-- Waits for `wanted` diagnostics, and prints each one's line, text and code as JSON.
vim.wait(180000, function() return #vim.diagnostic.get(0) >= vim.g.wanted end, 20)
io.stdout:write(vim.json.encode(vim.tbl_map(function(found)
  local text = vim.api.nvim_buf_get_text(0, found.lnum, found.col, found.end_lnum, found.end_col, {})
  return { found.lnum + 1, table.concat(text, "\n"), found.code }
end, vim.diagnostic.get(0))))
vim.cmd("quitall")
