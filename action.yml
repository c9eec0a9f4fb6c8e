name: claimtie audit
description: Tie each number of a paper to its source, and that source to its code.
inputs:
  path:
    description: The project's folder.
    default: .
  paper:
    description: The manuscript. By default the likeliest one.
  fail-on:
    description: warn or fail. Empty never fails the job.
    default: fail
  baseline:
    description: An earlier EXPERIMENT_AUDIT.json, whose findings do not fail the job.
  replay:
    description: A cassette with a recorded review.
  executor:
    description: The model that did the work, or human.
outputs:
  reports:
    description: The folder with EXPERIMENT_AUDIT.md and .json, dashboard.html and claimtie.sarif.
    value: ${{ runner.temp }}/claimtie-reports
runs:
  using: composite
  steps:
    - id: python
      uses: actions/setup-python@v5
      with:
        python-version: "3.12"
        update-environment: false
    - name: Install claimtie
      shell: bash
      env:
        PYTHON: ${{ steps.python.outputs.python-path }}
      run: |
        "$PYTHON" -I -m venv "$RUNNER_TEMP/claimtie"
        "$RUNNER_TEMP/claimtie/bin/pip" install -q "${GITHUB_ACTION_PATH}[xlsx,parquet,tensorboard]"
    - name: Audit
      shell: bash
      env:
        PROJECT: ${{ inputs.path }}
        PAPER: ${{ inputs.paper }}
        FAIL_ON: ${{ inputs.fail-on }}
        BASELINE: ${{ inputs.baseline }}
        REPLAY: ${{ inputs.replay }}
        EXECUTOR: ${{ inputs.executor }}
      run: |
        out="$RUNNER_TEMP/claimtie-reports"
        status=0
        "$RUNNER_TEMP/claimtie/bin/claimtie" audit --out "$out" \
          --sarif "$out/claimtie.sarif" --html "$out/dashboard.html" \
          ${PAPER:+"--paper=$PAPER"} ${FAIL_ON:+"--fail-on=$FAIL_ON"} ${BASELINE:+"--baseline=$BASELINE"} \
          ${REPLAY:+"--replay=$REPLAY"} ${EXECUTOR:+"--executor=$EXECUTOR"} -- "$PROJECT" || status=$?
        if [ -f "$out/EXPERIMENT_AUDIT.md" ]; then
          sed '/^## Integrity Status/,$d' "$out/EXPERIMENT_AUDIT.md" >> "$GITHUB_STEP_SUMMARY"
        fi
        exit "$status"
