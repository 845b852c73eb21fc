- id: gec-lsp
  name: gec-lsp
  description: Find grammar mistakes in English and Chinese prose.
  entry: gec-lsp check
  language: python
  types_or: [markdown, plain-text, rst, tex, html]
  # One process: each would load its own copy of the models.
  require_serial: true
  stages: [pre-commit, pre-merge-commit, pre-push, manual]
  minimum_pre_commit_version: "3.2.0"
