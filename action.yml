name: onrecord
description: Checks handoffs and memory pull requests, and posts the digest, with no server.
branding:
  icon: book-open
  color: blue

inputs:
  token:
    description: The token that it reads and writes with.
    default: ${{ github.token }}

runs:
  using: composite
  steps:
    - id: python
      uses: actions/setup-python@v6
      with:
        python-version: "3.11"
        update-environment: false
    # This spares later runs the compiling of the secret scanner's rules.
    - uses: actions/cache@v5
      with:
        path: ~/.cache/onrecord/scanner-1.5.0
        key: onrecord-scanner-1.5.0-${{ runner.os }}-${{ runner.arch }}
    # Both steps stay out of the workspace, where a pull request could have put a module or a .env.
    # They name Python's library, which it may not find by itself on a self-hosted runner.
    - name: Install onrecord
      shell: bash
      working-directory: ${{ runner.temp }}
      env:
        PYTHON: ${{ steps.python.outputs.python-path }}
      run: |
        export LD_LIBRARY_PATH="${PYTHON%/bin/*}/lib${LD_LIBRARY_PATH:+:$LD_LIBRARY_PATH}"
        "$PYTHON" -m venv onrecord
        onrecord/bin/pip install --quiet --disable-pip-version-check --no-compile \
          --constraint "$GITHUB_ACTION_PATH/constraints.txt" "$GITHUB_ACTION_PATH"
    - name: Run onrecord
      shell: bash
      working-directory: ${{ runner.temp }}
      env:
        ONRECORD_FORGE_URL: ${{ github.api_url }}
        ONRECORD_TOKEN: ${{ inputs.token }}
        PYTHON: ${{ steps.python.outputs.python-path }}
      run: |
        export LD_LIBRARY_PATH="${PYTHON%/bin/*}/lib${LD_LIBRARY_PATH:+:$LD_LIBRARY_PATH}"
        onrecord/bin/onrecord action
