# If pre-commit runs on another Python, give each hook `language_version: python3.12`.
- id: gec-lsp
  name: gec-lsp
  description: Find grammar mistakes in English and Chinese documents. Needs Python 3.11 to 3.14.
  entry: gec-lsp check
  language: python
  files: '(?i)\.(mdx?|markdown|[qr]md|txt|rst|tex|typ|html?|adoc|asciidoc|org|ipynb|eml)$'
  exclude: '(^|/)(\.gec-lsp/|(requirements|constraints)\b[^/]*\.txt$)'
  # One process, because each would load its own copy of the models.
  require_serial: true
  stages: [pre-commit, pre-merge-commit, pre-push, manual]
  minimum_pre_commit_version: "3.2.0"

- id: gec-lsp-commit-message
  name: gec-lsp (commit message)
  description: Find grammar mistakes in the commit message. Needs Python 3.11 to 3.14.
  entry: gec-lsp check --input-format gitcommit
  language: python
  stages: [commit-msg]
  minimum_pre_commit_version: "3.2.0"
