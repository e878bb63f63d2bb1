-- For Neovim 0.11 or later. Copy this to ~/.config/nvim/lsp/ and call vim.lsp.enable("promptsieve").
return {
  cmd = { "promptsieve", "lsp" },
  root_markers = { ".git", "promptsieve.toml" },
  filetypes = {
    "python", "javascript", "javascriptreact", "typescript", "typescriptreact", "rust", "go", "java", "cs",
    "vue", "svelte", "astro", "html", "razor",
    "yaml", "json", "jsonc", "json5", "toml", "jproperties", "markdown", "text", "jinja",
  },
}
