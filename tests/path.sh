# Sourced in the repository's root. Puts what tests/install installs on PATH.
# code-server's folder comes last: its Node.js is only for a machine that has none.
export PATH="$PWD/.venv/bin:$PWD/.tools/neovim/bin:$PWD/.tools/bin:$PATH:$PWD/.tools/code-server/bin"
