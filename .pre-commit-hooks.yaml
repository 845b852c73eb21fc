- id: gec-lsp
  name: gec-lsp
  description: Find grammar mistakes in English and Chinese documents.
  entry: gec-lsp check
  language: python
  files: '(?i)\.(mdx?|markdown|[qr]md|txt|rst|tex|typ|html?|adoc|asciidoc|org|ipynb|eml)$'
  exclude: '(^|/)(requirements|constraints)\b[^/]*\.txt$'
  # One process, because each would load its own copy of the models.
  require_serial: true
  stages: [pre-commit, pre-merge-commit, pre-push, manual]
  minimum_pre_commit_version: "3.2.0"

- id: gec-lsp-commit-message
  name: gec-lsp (commit message)
  description: Find grammar mistakes in the commit message.
  entry: gec-lsp check --input-format gitcommit
  language: python
  stages: [commit-msg]
  minimum_pre_commit_version: "3.2.0"
