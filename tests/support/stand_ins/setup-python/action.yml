name: setup-python
description: Stands in for actions/setup-python, and gives the Python that PYTHON_PATH names.
inputs:
  python-version: {description: Ignored.}
  update-environment: {description: Ignored.}
outputs:
  python-path:
    description: The program.
    value: ${{ env.PYTHON_PATH }}
  python-version:
    description: Its version.
    value: 3.11.0
runs:
  using: composite
  steps:
    - {shell: bash, run: "true"}
