-- Starts warplight's language server. Written by `warplight install neovim`; do not edit.
--
-- To go without it, set `vim.g.warplight_lsp = false`. To set a target, from Neovim 0.11 on:
--   vim.lsp.config("warplight", { settings = { warplight = { cuda = "12.4" } } })

if vim.g.warplight_lsp == false or vim.g.warplight_lsp == 0 or not vim.lsp.start then
  return
end

local program = vim.fn.executable("warplight") == 1 and "warplight" or "@PROGRAM@"
local config = {
  name = "warplight",
  cmd = { program, "lsp" },
  filetypes = { "c", "cpp", "cuda", "hip", "nvshmem", "opencl", "openshmem", "ptx", "python" },
}

local group = vim.api.nvim_create_augroup("warplight_lsp", {})

-- Neovim leaves an 'omnifunc' alone once the pack has set it, but a server knows more than a list.
vim.api.nvim_create_autocmd("LspAttach", {
  group = group,
  callback = function(event)
    local completes = vim.lsp.get_client_by_id(event.data.client_id).server_capabilities.completionProvider
    if completes and vim.bo[event.buf].omnifunc == "warplight#Complete" then
      vim.bo[event.buf].omnifunc = "v:lua.vim.lsp.omnifunc"
    end
  end,
})

if vim.lsp.enable then
  -- This runs after the user's own settings, which must win.
  vim.lsp.config("warplight", vim.tbl_extend("keep", vim.lsp.config.warplight or {}, config))
  vim.lsp.enable("warplight")
else
  vim.api.nvim_create_autocmd("FileType", {
    group = group,
    pattern = config.filetypes,
    callback = function()
      -- Without a root directory, each buffer would get a server of its own.
      vim.lsp.start(config, {
        reuse_client = function(client)
          return client.name == config.name
        end,
      })
    end,
  })
end
