name: shapelint
description: Finds where differing object shapes will slow a JavaScript or TypeScript program, and reports to code scanning.
branding:
  icon: box
  color: green

inputs:
  paths:
    description: Files and folders to analyse, one per line.
    default: .
  args:
    description: Further arguments, separated by white space, such as `--baseline shapelint-baseline.json`.
    default: ''
  working-directory:
    description: The folder to run in.
    default: .
  upload:
    description: '`true` uploads SARIF to code scanning. `false` prints annotations, which need no permission.'
    default: 'true'
  category:
    description: The code-scanning category. Each job of a matrix needs its own.
    default: shapelint
  fail-on-findings:
    description: '`false` lets the step pass in spite of warnings.'
    default: 'true'

outputs:
  status:
    description: 0 without warnings, 1 with some.
    value: ${{ steps.analyse.outputs.status }}
  sarif-file:
    description: The path of the SARIF report.
    value: ${{ steps.analyse.outputs.sarif-file }}

runs:
  using: composite
  steps:
    # Inputs reach the shell as variables, so they are never read as code.
    - name: Analyse
      id: analyse
      shell: bash
      working-directory: ${{ inputs.working-directory }}
      env:
        INPUT_PATHS: ${{ inputs.paths }}
        INPUT_ARGS: ${{ inputs.args }}
        INPUT_UPLOAD: ${{ inputs.upload }}
      run: bash "$GITHUB_ACTION_PATH/scripts/github-action"

    - name: Upload to code scanning
      if: inputs.upload == 'true'
      uses: github/codeql-action/upload-sarif@v4
      with:
        sarif_file: ${{ steps.analyse.outputs.sarif-file }}
        category: ${{ inputs.category }}

    # Findings fail the job only here, after the upload.
    - name: Fail on findings
      if: inputs.fail-on-findings == 'true'
      shell: bash
      env:
        STATUS: ${{ steps.analyse.outputs.status }}
      run: exit "$STATUS"
