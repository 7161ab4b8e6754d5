-- Neovim 0.11 or later. Copy this to ~/.config/nvim/lsp/autotest.lua, and add vim.lsp.enable("autotest") to init.lua.
return {
  cmd = { "autotest", "lsp" },
  filetypes = { "java", "kotlin" },
  -- The top of a multi-module build is wanted, so the nearest build file comes last.
  root_markers = { "mvnw", "gradlew", "settings.gradle", "settings.gradle.kts", ".git", "pom.xml", "build.gradle", "build.gradle.kts" },
  init_options = { notifications = true },
  settings = { autotest = { diagnostics = "quiet" } },
  handlers = {
    -- New tests arrive in buffers. These are the ones that hold no unsaved work of yours.
    ["autotest/save"] = function(_, params)
      for _, uri in ipairs(params.uris) do
        vim.api.nvim_buf_call(vim.uri_to_bufnr(uri), function()
          vim.cmd("silent update")
        end)
      end
    end,
  },
  on_attach = function(client, buffer)
    local commands = { AutotestAudit = "auditModule", AutotestCancel = "cancel", AutotestReport = "showReport" }
    for name, command in pairs(commands) do
      vim.api.nvim_buf_create_user_command(buffer, name, function()
        local target = { uri = vim.uri_from_bufnr(buffer) }
        client:exec_cmd({ title = name, command = "autotest." .. command, arguments = { target } })
      end, {})
    end
    vim.api.nvim_buf_create_user_command(buffer, "AutotestDiff", function(call)
      local target = { uri = vim.uri_from_bufnr(buffer), base = call.args }
      client:exec_cmd({ title = "AutotestDiff", command = "autotest.diff", arguments = { target } })
    end, { nargs = "?" })
  end,
}
