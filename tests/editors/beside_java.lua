-- Arguments: our configuration, a source with the constant MAX_MONTHS, a generated test, and the command of jdtls.
-- Changes the constant with both servers attached, accepts that, and prints what it saw as JSON.
local source, test = arg[2], arg[3]
vim.lsp.config("autotest", dofile(arg[1]))
vim.lsp.config("autotest", { settings = { autotest = { runOnSave = true, warmUp = true, verify = false } } })
local status, is_java_ready = {}, false
vim.lsp.handlers["autotest/status"] = function(_, params)
  status = params
end
local offline = { java = { import = { gradle = { enabled = false }, maven = { offline = { enabled = true } } } } }
vim.lsp.config("jdtls", {
  cmd = vim.list_slice(arg, 4),
  filetypes = { "java" },
  root_markers = { "pom.xml" },
  init_options = { settings = offline },
  handlers = {
    ["language/status"] = function(_, params)
      is_java_ready = is_java_ready or params.type == "ServiceReady"
    end,
  },
})
vim.lsp.enable({ "autotest", "jdtls" })
vim.cmd.edit(vim.fn.fnameescape(test))
vim.cmd.edit(vim.fn.fnameescape(source))

local function wait_for(what, condition)
  assert(vim.wait(180000, condition, 50), "Never saw " .. what .. ": " .. vim.inspect({ status, vim.diagnostic.get() }))
end
local function at_cursor(from)
  return vim.tbl_filter(function(each)
    return each.source == from
  end, vim.diagnostic.get(0, { lnum = vim.fn.line(".") - 1 }))
end
local function save_constant(value)
  vim.fn.search("int MAX_MONTHS")
  vim.fn.setline(".", "    private static final int MAX_MONTHS = " .. value .. ";")
  vim.cmd("silent write")
end
wait_for("the Java server and the first results", function()
  return is_java_ready and (status.passed or 0) > 0 and #status.work == 0
end)
local seen = {}

save_constant("twelve")
wait_for("both servers name the error", function()
  return #at_cursor("Java") > 0 and #status.obstacles > 0
end)
seen.passed_with_error = status.passed

save_constant("11")
wait_for("the failure", function()
  return #at_cursor("autotest") > 0 and #at_cursor("Java") == 0 and #status.work == 0
end)
seen.failure = at_cursor("autotest")[1].message

seen.offered_by = {}
vim.lsp.buf.code_action({
  apply = true,
  filter = function(action, client)
    seen.offered_by[vim.lsp.get_client_by_id(client).name] = true
    return vim.startswith(action.title, "Accept the changed behaviour")
  end,
})
wait_for("the tests pass", function()
  return status.failed + status.notRun + #status.work == 0
end)
seen.errors = vim.diagnostic.get(nil, { severity = vim.diagnostic.severity.ERROR })
for _, client in ipairs(vim.lsp.get_clients()) do
  client:stop(true)
end
io.stdout:write(vim.json.encode(seen))
