name: plangate
description: Checks a plan for coding agents. Annotates its faults, and gives its verdict and waves.
branding:
  icon: check-circle
  color: green

inputs:
  path:
    description: A project root, or anything inside one plan.
    default: .
  stage:
    description: gate (before any work), running (done tasks are left out) or replay.
    default: running
  strict:
    description: With true, warnings block.
    default: "false"
  base:
    description: A git revision. Only the plans changed since then are checked. Needs the history.
    default: ""
  sarif-file:
    description: Where to write the findings as SARIF too.
    default: ""
  check:
    description: With false, plangate is only put on PATH for later steps.
    default: "true"

outputs:
  verdict:
    description: READY or BLOCKED.
    value: ${{ steps.check.outputs.verdict }}
  waves:
    description: >-
      A JSON list of lists of ids, wave 0 first, with the waves of several plans merged. It is [] if
      no plan changed, and null when BLOCKED; to read it then, set continue-on-error.
    value: ${{ steps.check.outputs.waves }}

runs:
  using: composite
  steps:
    - id: python
      uses: actions/setup-python@v6
      with:
        python-version: "3.11 - 3.14"
        update-environment: false

    # Only plangate goes on PATH, so the job keeps its own Python.
    # -I keeps the checked repository's modules from standing in for venv and pip.
    # Compiling every dependency takes seconds, and a check imports few of them.
    # In a container this Python is not where it was built, and finds no library or another's.
    # Only then does a script set the path, since plangate's own children inherit it.
    - id: install
      name: Install plangate
      shell: bash
      env:
        PYTHON: ${{ steps.python.outputs.python-path }}
      run: |
        home="$RUNNER_TEMP/plangate"
        scripts=bin suffix=
        if [ "$RUNNER_OS" = Windows ]; then scripts=Scripts suffix=.exe; fi
        library=$(dirname "$(dirname "$PYTHON")")/lib
        own=$library${LD_LIBRARY_PATH:+:$LD_LIBRARY_PATH}
        LD_LIBRARY_PATH=$own "$PYTHON" -I -m venv "$home"
        LD_LIBRARY_PATH=$own "$home/$scripts/python" -I -m pip install --quiet --no-compile \
          --disable-pip-version-check "$GITHUB_ACTION_PATH"
        mkdir -p "$home/path"
        if [ "$("$PYTHON" -VV 2>&1)" != "$(LD_LIBRARY_PATH=$own "$PYTHON" -VV)" ]; then
          printf '#!/usr/bin/env bash\nLD_LIBRARY_PATH=%q${LD_LIBRARY_PATH:+:$LD_LIBRARY_PATH} exec %q "$@"\n' \
            "$library" "$home/bin/plangate" > "$home/path/plangate"
          chmod +x "$home/path/plangate"
        else
          cp "$home/$scripts/plangate$suffix" "$home/path/"
        fi
        echo "$home/path" >> "$GITHUB_PATH"

    # Inputs arrive as variables, so that none is read as shell code.
    - id: check
      name: Check the plan
      if: inputs.check != 'false'
      shell: bash
      env:
        PLAN: ${{ inputs.path }}
        STAGE: ${{ inputs.stage }}
        STRICT: ${{ inputs.strict != 'false' && inputs.strict != '' }}
        BASE: ${{ inputs.base }}
        # In a container the checkout has another owner, and git would refuse to read it.
        GIT_CONFIG_COUNT: "1"
        GIT_CONFIG_KEY_0: safe.directory
        GIT_CONFIG_VALUE_0: "*"
        SARIF_FILE: ${{ inputs.sarif-file }}
      run: |
        # A path must not read as an option, and `--` would take plangate's slower parser.
        if [[ $PLAN == -* ]]; then PLAN=./$PLAN; fi
        options=(--stage "$STAGE")
        if [ "$STRICT" = true ]; then options+=(--strict); fi
        if [ -n "$BASE" ]; then options+=("--base=$BASE"); fi
        if [ -n "$SARIF_FILE" ]; then
          # A BLOCKED plan fails the step below. With no verdict there is nothing to upload.
          if sarif=$(plangate check --format sarif "${options[@]}" "$PLAN" 2> /dev/null) || [ $? = 1 ]; then
            mkdir -p -- "$(dirname -- "$SARIF_FILE")"
            printf '%s\n' "$sarif" > "$SARIF_FILE"
          fi
        fi
        plangate check --format github "${options[@]}" "$PLAN"
