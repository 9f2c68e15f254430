name: ctxfs
description: Finds mistakes in a repository's agent instructions, holds their budget, and describes a change to them.

inputs:
  base:
    description: The revision that the job's summary compares HEAD with. Empty for no summary.
    default: HEAD^
  baseline:
    description: Fail if a path costs more than it does in this baseline file.
    default: ''
  max:
    description: Fail if a path costs more tokens than this. By default the limits in .ctxfs.yaml hold.
    default: ''
  options:
    description: Options that describe the launch, one a line, such as --model=opus.
    default: ''
  directory:
    description: Where the repository is checked out.
    default: .

# Inputs reach a script only through its environment, so that the shell never reads one as code.
runs:
  using: composite
  steps:
    - id: install
      name: Install ctxfs
      shell: bash
      run: |
        command -v ctxfs && exit
        cd "$GITHUB_ACTION_PATH/../.."
        mount-helpers/install-dependencies build
        [ -e build/build.ninja ] || meson setup build -Ddebug=false
        ninja -C build ctxfs
        echo "$PWD/build" >>"$GITHUB_PATH"

    - id: diff
      name: Describe the change
      shell: bash
      working-directory: ${{ inputs.directory }}
      env:
        BASE: ${{ inputs.base }}
        OPTIONS: ${{ inputs.options }}
      run: |
        [ -n "$BASE" ] || exit 0
        # Status 1 only means that there is a change.
        "$GITHUB_ACTION_PATH/with-options" diff --format=markdown -- "$BASE" HEAD >>"$GITHUB_STEP_SUMMARY" || [ $? = 1 ]

    - id: check
      name: Find mistakes
      shell: bash
      working-directory: ${{ inputs.directory }}
      env:
        OPTIONS: ${{ inputs.options }}
      run: |
        "$GITHUB_ACTION_PATH/with-options" check --project-only --format=github

    - id: budget
      name: Hold the budget
      shell: bash
      working-directory: ${{ inputs.directory }}
      env:
        BASELINE: ${{ inputs.baseline }}
        MAX: ${{ inputs.max }}
        OPTIONS: ${{ inputs.options }}
      run: |
        "$GITHUB_ACTION_PATH/with-options" budget --project-only ${BASELINE:+"--baseline=$BASELINE"} ${MAX:+"--max=$MAX"}
