name: avrovet
description: Check Avro schema changes against a git revision, and annotate the lines that break consumers
branding:
  icon: check-circle
  color: blue

inputs:
  base:
    description: The released revision. By default the tip that a pull request is merged into, or else the commit before the push.
    default: ""
  paths:
    description: Files and folders to check, one on each line.
    default: .
  mode:
    description: The compatibility level. By default that of avrovet.toml, or else BACKWARD.
    default: ""
  sarif-file:
    description: Where to write a SARIF log as well.
    default: ""

outputs:
  markdown-file:
    description: The report as Markdown, for a pull-request comment.
    value: ${{ steps.check.outputs.markdown-file }}

runs:
  using: composite
  steps:
    - id: source
      shell: bash
      run: |
        cd "$GITHUB_ACTION_PATH"
        # Plain tools, since git would read these paths from the top of a repository that holds a copy of the action.
        digest=$(find Cargo.* crates -type f -print0 | sort -z | xargs -0 cat | git hash-object --stdin)
        echo "digest=$digest" >>"$GITHUB_OUTPUT"
    - id: cache
      uses: actions/cache@v4
      with:
        path: ${{ runner.temp }}/avrovet
        key: avrovet-${{ runner.os }}-${{ runner.arch }}-${{ steps.source.outputs.digest }}
    - if: steps.cache.outputs.cache-hit != 'true'
      shell: bash
      run: cargo install --locked --path "$GITHUB_ACTION_PATH/crates/avrovet" --root "$RUNNER_TEMP/avrovet"
    - id: check
      shell: bash
      # Inputs pass through the environment, so that none is read as shell code.
      env:
        BASE: ${{ inputs.base }}
        PULL_REQUEST_HEAD: ${{ github.event.pull_request.head.sha }}
        BEFORE: ${{ github.event.merge_group.base_sha || github.event.before }}
        DEFAULT_BRANCH: ${{ github.event.repository.default_branch }}
        PATHS: ${{ inputs.paths }}
        MODE: ${{ inputs.mode }}
        SARIF_FILE: ${{ inputs.sarif-file }}
      run: PATH="$RUNNER_TEMP/avrovet/bin:$PATH" bash "$GITHUB_ACTION_PATH/scripts/github-check"
