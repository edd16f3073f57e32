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
      env:
        # Read first, since a later step can see the repository of the action before it.
        REPOSITORY: ${{ github.action_repository && format('{0}/{1}', github.server_url, github.action_repository) }}
      run: |
        echo "digest=$(sh "$GITHUB_ACTION_PATH/scripts/source-digest")" >>"$GITHUB_OUTPUT"
        echo "repository=$REPOSITORY" >>"$GITHUB_OUTPUT"
    - id: cache
      uses: actions/cache@v4
      with:
        path: ${{ runner.temp }}/avrovet
        key: avrovet-${{ runner.os }}-${{ runner.arch }}-${{ steps.source.outputs.digest }}
    - if: steps.cache.outputs.cache-hit != 'true'
      shell: bash
      env:
        REPOSITORY: ${{ steps.source.outputs.repository }}
      run: sh "$GITHUB_ACTION_PATH/scripts/install" "$RUNNER_TEMP/avrovet" "$REPOSITORY"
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
      # On Windows, `pwd` gives the folder without the colon that would split PATH.
      run: PATH="$(cd "$RUNNER_TEMP/avrovet/bin" && pwd):$PATH" bash "$GITHUB_ACTION_PATH/scripts/github-check"
