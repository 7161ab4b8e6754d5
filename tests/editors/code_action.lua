-- Arguments: the configuration, a controller, and the text of a mapping in it. Prints what it saw as JSON.
local configuration, controller, mapping = arg[1], arg[2], arg[3]
vim.lsp.config("autotest", dofile(configuration))
vim.lsp.enable("autotest")
vim.cmd.edit(vim.fn.fnameescape(controller))
local source = vim.api.nvim_get_current_buf()

-- The server's message ends the command, so there is little to wait for after it.
local said, said_at = "", math.huge
vim.lsp.handlers["window/showMessage"] = function(_, params)
  said, said_at = params.message, vim.uv.now()
end

local function wait_for(what, condition)
  local started = vim.uv.now()
  vim.wait(240000, function()
    return condition() or vim.uv.now() > math.max(started, said_at) + 10000
  end, 50)
  assert(condition(), "Never saw " .. what .. ". " .. said)
end

local line = vim.fn.search("\\V" .. mapping)
local function diagnostics()
  return vim.diagnostic.get(source, { lnum = line - 1 })
end
wait_for("a diagnostic", function()
  return #diagnostics() > 0
end)

-- Unsaved, and with characters that take several bytes, which Neovim counts.
vim.fn.setline(line, "    /* 订😀 */ " .. mapping:gsub("cancel", "stop"))
wait_for("the edited path", function()
  return #diagnostics() > 0 and diagnostics()[1].message:find("stop") ~= nil
end)
local seen = { diagnostic = diagnostics()[1], line_bytes = #vim.fn.getline(line) }

vim.lsp.buf.code_action({
  apply = true,
  filter = function(action)
    return vim.startswith(action.title, "Generate tests for POST")
  end,
})
wait_for("the test file", function()
  return vim.api.nvim_get_current_buf() ~= source and not vim.bo.modified
end)
wait_for("the diagnostic go", function()
  return #diagnostics() == 0
end)
seen.file, seen.cursor = vim.api.nvim_buf_get_name(0), vim.api.nvim_get_current_line()
vim.cmd.undo()
seen.after_undo = vim.api.nvim_buf_get_lines(0, 0, -1, false)
seen.commands = vim.tbl_keys(vim.api.nvim_buf_get_commands(source, {}))
io.stdout:write(vim.json.encode(seen))
