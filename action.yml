name: gec-lsp
description: Find grammar mistakes in English and Chinese documents, and annotate them.
branding: { icon: check-circle, color: green }

inputs:
  paths:
    description: The files and folders to check, one on each line.
    default: .
  since:
    description: >-
      Check only the sentences that changed since this commit or branch. The checkout needs
      fetch-depth 0.
    default: ""
  args:
    description: More flags for gec-lsp check, separated by spaces.
    default: ""

runs:
  using: composite
  steps:
    - id: python
      uses: actions/setup-python@v5
      with: { python-version: "3.12", update-environment: false }

    - id: install
      shell: bash
      env:
        PYTHON: ${{ steps.python.outputs.python-path }}
      run: |
        # In a container, this Python is not at the path where it looks for its own library.
        libraries="$(dirname "$PYTHON")/../lib${LD_LIBRARY_PATH:+:$LD_LIBRARY_PATH}"
        echo "libraries=$libraries" >> "$GITHUB_OUTPUT"
        export LD_LIBRARY_PATH="$libraries"
        "$PYTHON" -m venv "$RUNNER_TEMP/gec-lsp"
        bin="$RUNNER_TEMP/gec-lsp/$([ "$RUNNER_OS" = Windows ] && echo Scripts || echo bin)"
        "$bin/python" -m pip install --quiet "$GITHUB_ACTION_PATH"
        echo "command=$bin/gec-lsp" >> "$GITHUB_OUTPUT"
        # A new model starts a new cache, so that old builds are not carried along.
        packs=$(cat "$GITHUB_ACTION_PATH"/gec_lsp/packs/{*.py,*/*/manifest.json} | cksum)
        echo "key=gec-lsp-$RUNNER_OS-$RUNNER_ARCH-${packs%% *}-" >> "$GITHUB_OUTPUT"

    - id: restore
      uses: actions/cache/restore@v4
      with:
        path: ${{ runner.temp }}/gec-lsp-cache
        key: ${{ steps.install.outputs.key }}
        restore-keys: ${{ steps.install.outputs.key }}

    # The inputs come through the environment, so that the shell never takes them for commands.
    - id: check
      shell: bash
      env:
        COMMAND: ${{ steps.install.outputs.command }}
        GEC_LSP_CACHE: ${{ runner.temp }}/gec-lsp-cache
        LD_LIBRARY_PATH: ${{ steps.install.outputs.libraries }}
        PATHS: ${{ inputs.paths }}
        SINCE: ${{ inputs.since }}
        ARGS: ${{ inputs.args }}
      run: |
        set -f
        # In a container, the checkout belongs to another user, and Git would refuse to read it.
        count=${GIT_CONFIG_COUNT:-0}
        export GIT_CONFIG_COUNT=$((count + 1)) "GIT_CONFIG_KEY_$count=safe.directory"
        export "GIT_CONFIG_VALUE_$count=$GITHUB_WORKSPACE"
        words=(check --format github ${SINCE:+"--since=$SINCE"} $ARGS --)
        while IFS= read -r path; do
          if [ -n "$path" ]; then words+=("$path"); fi
        done <<< "$PATHS"
        "$COMMAND" "${words[@]}"

    # actions/cache saves only after a job that passed, and never changes an entry. So the save
    # is a step of its own, and its key names the models that have been built so far.
    - id: built
      if: ${{ !cancelled() && steps.install.outcome == 'success' }}
      shell: bash
      env:
        GEC_LSP_CACHE: ${{ runner.temp }}/gec-lsp-cache
        KEY: ${{ steps.install.outputs.key }}
      run: |
        if models=$(ls "$GEC_LSP_CACHE"/*/weights.bin 2> /dev/null | cksum); then
          echo "key=$KEY${models%% *}" >> "$GITHUB_OUTPUT"
        fi

    - id: save
      if: >-
        ${{ !cancelled() && steps.built.outputs.key
        && steps.built.outputs.key != steps.restore.outputs.cache-matched-key }}
      uses: actions/cache/save@v4
      with:
        path: ${{ runner.temp }}/gec-lsp-cache
        key: ${{ steps.built.outputs.key }}
