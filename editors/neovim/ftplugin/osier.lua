-- Sets the buffer up in the style of `osier fmt`, and attaches the language server.
vim.bo.commentstring = "// %s"
vim.bo.comments = "s1:/*,mb:*,ex:*/,:///,://!,://"
vim.bo.expandtab = true
vim.bo.shiftwidth = 4
vim.bo.smartindent = true
vim.bo.textwidth = 100
vim.opt_local.formatoptions:remove("t")

-- One server finds the package of each file by itself, so it needs no root folder.
if vim.fn.expand("%:e") ~= "osri" then
  vim.lsp.start({
    name = "osier",
    cmd = { vim.g.osier_command or "osier", "lsp" },
    flags = { debounce_text_changes = 0 },
  }, {
    reuse_client = function(client) return client.name == "osier" end,
  })
end
