vim.filetype.add({ extension = { osr = "osier", osri = "osier" } })
