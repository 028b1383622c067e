name: taintlint
description: Finds Kubernetes pods that will stay Pending, be evicted or land on the wrong nodes
branding:
  icon: crosshair
  color: blue

inputs:
  paths:
    description: Files, folders, charts and overlays, one on each line
    default: .
  inventory:
    description: Files or folders that describe the cluster's pools, one on each line
    default: ""
  config:
    description: The config, if it is not the nearest .taintlint.yaml
    default: ""
  since:
    description: "Report only what is new since the merge base with this revision. The checkout needs `fetch-depth: 0`"
    default: ""
  fail-on:
    description: error, warning, note or never. Left empty, it is what the config says, or else warning
    default: ""
  fetch:
    description: Whether to download the charts that releases name. This contacts the hosts that the checked files name
    default: "false"
  require-coverage:
    description: Whether to fail on anything that is deployed and got no placement check
    default: "false"
  upload:
    description: "Whether to upload the SARIF to code scanning, which needs `security-events: write`. Left empty, it is uploaded unless `since` is given"
    default: ""
  category:
    description: The code scanning category
    default: taintlint

outputs:
  sarif:
    description: The path of the SARIF file. Empty if the run could not be done
    value: ${{ steps.lint.outputs.sarif }}
  errors:
    description: The number of errors
    value: ${{ steps.lint.outputs.errors }}
  warnings:
    description: The number of warnings
    value: ${{ steps.lint.outputs.warnings }}
  notes:
    description: The number of notes
    value: ${{ steps.lint.outputs.notes }}

runs:
  using: composite
  steps:
    - id: source
      shell: bash
      run: bash "$GITHUB_ACTION_PATH/action/cache-key.sh"

    - id: restore
      uses: actions/cache/restore@v6
      with:
        path: ${{ runner.temp }}/taintlint
        key: ${{ steps.source.outputs.key }}

    - if: steps.restore.outputs.cache-hit != 'true'
      shell: bash
      env:
        ACTION_REPOSITORY: ${{ github.action_repository }}
      run: bash "$GITHUB_ACTION_PATH/action/install.sh"

    # Saved now, since a job that fails on findings saves nothing at its end.
    - if: steps.restore.outputs.cache-hit != 'true'
      uses: actions/cache/save@v6
      with:
        path: ${{ runner.temp }}/taintlint
        key: ${{ steps.source.outputs.key }}

    - if: inputs.fetch == 'true'
      uses: actions/cache/restore@v6
      with:
        path: ${{ runner.temp }}/taintlint-cache/charts
        key: taintlint-charts-newest
        restore-keys: taintlint-charts-

    - id: renders
      uses: actions/cache/restore@v6
      with:
        path: ${{ runner.temp }}/taintlint-cache/renders
        key: taintlint-renders-${{ github.job }}-newest
        restore-keys: taintlint-renders-${{ github.job }}-

    - id: lint
      shell: bash
      env:
        TAINTLINT_CACHE_DIR: ${{ runner.temp }}/taintlint-cache
        INPUT_FETCH: ${{ inputs.fetch }}
        INPUT_REQUIRE_COVERAGE: ${{ inputs.require-coverage }}
        INPUT_PATHS: ${{ inputs.paths }}
        INPUT_INVENTORY: ${{ inputs.inventory }}
        INPUT_CONFIG: ${{ inputs.config }}
        INPUT_SINCE: ${{ inputs.since }}
        INPUT_FAIL_ON: ${{ inputs.fail-on }}
      run: bash "$GITHUB_ACTION_PATH/action/lint.sh"

    - if: steps.lint.outputs.charts != ''
      uses: actions/cache/save@v6
      with:
        path: ${{ runner.temp }}/taintlint-cache/charts
        key: taintlint-charts-${{ steps.lint.outputs.charts }}

    - if: steps.lint.outputs.renders != '' && !endsWith(steps.renders.outputs.cache-matched-key, steps.lint.outputs.renders)
      uses: actions/cache/save@v6
      with:
        path: ${{ runner.temp }}/taintlint-cache/renders
        key: taintlint-renders-${{ github.job }}-${{ steps.lint.outputs.renders }}

    # Code scanning closes each alert that an upload lacks, and a run with `since` leaves out the old findings.
    - if: (inputs.upload == 'true' || (inputs.upload == '' && inputs.since == '')) && steps.lint.outputs.sarif != ''
      uses: github/codeql-action/upload-sarif@v4
      with:
        sarif_file: ${{ steps.lint.outputs.sarif }}
        category: ${{ inputs.category }}

    - shell: bash
      env:
        STATUS: ${{ steps.lint.outputs.status }}
      run: exit "$STATUS"
