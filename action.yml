name: onrecord
description: Checks handoffs and memory pull requests, and posts the digest, with no server.
branding:
  icon: book-open
  color: blue

inputs:
  token:
    description: The token that it reads and writes with.
    default: ${{ github.token }}
  commit-status:
    description: >-
      Give the verdict as a commit status, which needs `statuses: write`. Otherwise it is a check
      run, which GitHub may show under another workflow.
    default: "false"

# Each script stays out of the workspace, where a pull request could have put a module or a .env.
# It names Python's library, which Python may not find by itself on a self-hosted runner.
runs:
  using: composite
  steps:
    - id: python
      uses: actions/setup-python@ece7cb06caefa5fff74198d8649806c4678c61a1 # v6.3.0
      with:
        python-version: "3.11"
        update-environment: false
    # hashFiles() reads only the workspace.
    - id: pins
      name: Hash the list of packages
      shell: bash
      working-directory: ${{ runner.temp }}
      run: |
        hash=$(cat "$GITHUB_ACTION_PATH"/{action-requirements,constraints}.txt | git hash-object --stdin)
        echo "hash=$hash" >> "$GITHUB_OUTPUT"
    - id: packages
      uses: actions/cache@27d5ce7f107fe9357f9df03efb73ab90386fccae # v5.0.5
      with:
        path: ${{ runner.temp }}/onrecord-packages
        key: onrecord-packages-${{ runner.os }}-${{ runner.arch }}-${{ steps.python.outputs.python-version }}-${{ steps.pins.outputs.hash }}
    # This spares later runs the compiling of the secret scanner's rules.
    - uses: actions/cache@27d5ce7f107fe9357f9df03efb73ab90386fccae # v5.0.5
      with:
        path: ~/.cache/onrecord/scanner-1.5.0
        key: onrecord-scanner-1.5.0-${{ runner.os }}-${{ runner.arch }}
    # uv is quicker, but it does not read pip's settings, which may name the only index in reach.
    - name: Install the packages
      if: steps.packages.outputs.cache-hit != 'true'
      shell: bash
      working-directory: ${{ runner.temp }}
      env:
        PYTHON: ${{ steps.python.outputs.python-path }}
      run: |
        export LD_LIBRARY_PATH="${PYTHON%/bin/*}/lib${LD_LIBRARY_PATH:+:$LD_LIBRARY_PATH}"
        pinned=(--quiet --no-deps --only-binary :all: -c "$GITHUB_ACTION_PATH/constraints.txt")
        packages=(--target onrecord-packages -r "$GITHUB_ACTION_PATH/action-requirements.txt")
        pip=("$PYTHON" -m pip install --disable-pip-version-check --no-compile --upgrade)
        "${pip[@]}" "${pinned[@]}" --target onrecord-uv uv &&
          onrecord-uv/bin/uv pip install --no-cache --python "$PYTHON" "${pinned[@]}" "${packages[@]}" ||
          "${pip[@]}" "${pinned[@]}" "${packages[@]}"
    - name: Run onrecord
      shell: bash
      working-directory: ${{ runner.temp }}
      env:
        ONRECORD_COMMIT_STATUS: ${{ inputs.commit-status }}
        ONRECORD_FORGE_URL: ${{ github.api_url }}
        ONRECORD_TOKEN: ${{ inputs.token }}
        PYTHON: ${{ steps.python.outputs.python-path }}
      run: |
        export LD_LIBRARY_PATH="${PYTHON%/bin/*}/lib${LD_LIBRARY_PATH:+:$LD_LIBRARY_PATH}"
        PYTHONPATH="$GITHUB_ACTION_PATH:$PWD/onrecord-packages" "$PYTHON" -P -S -m bot action
