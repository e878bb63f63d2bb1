name: promptsieve
description: Find risky system prompts, upload the findings to code scanning, and fail the job if there are any.
branding:
  icon: filter
  color: orange

inputs:
  paths:
    description: The files and folders to report on, one on each line.
    default: .
  args:
    description: More options for `promptsieve check`, separated by white space. Quotes have no meaning.
    default: ""
  fail-on:
    description: "The lowest severity that fails the job: error, warning, note or never. By default, the config's."
    default: ""
  upload:
    description: "Whether to upload to code scanning, which needs `security-events: write`. If false, findings become annotations."
    default: "true"
  category:
    description: Tells this scan from others of the same commit in code scanning.
    default: promptsieve
  binary:
    description: A promptsieve that is already installed. By default, the action builds its own source.
    default: ""

outputs:
  sarif-file:
    description: The path of the SARIF report.
    value: ${{ steps.scan.outputs.sarif-file }}
  exit-code:
    description: 0 if the scan passed, and 1 if it has findings that fail the job.
    value: ${{ steps.scan.outputs.exit-code }}

runs:
  using: composite
  steps:
    - name: Identify the source
      id: source
      if: inputs.binary == ''
      shell: bash
      run: |
        cd "$GITHUB_ACTION_PATH"
        files=$(find Cargo.toml Cargo.lock build.rs src rules -type f | LC_ALL=C sort)
        hash=$(while read -r file; do echo "$file" && cat "$file"; done <<<"$files" | git hash-object --stdin)
        echo "key=promptsieve-${ImageOS:-$RUNNER_OS}-$RUNNER_ARCH-$hash" >>"$GITHUB_OUTPUT"

    - name: Restore the program
      id: cache
      if: inputs.binary == ''
      uses: actions/cache/restore@55cc8345863c7cc4c66a329aec7e433d2d1c52a9 # v6.1.0
      with:
        key: ${{ steps.source.outputs.key }}
        path: ${{ runner.temp }}/promptsieve/bin

    # The build happens outside the workspace, where the scanned project's Cargo config has no say.
    - name: Build the program
      if: inputs.binary == '' && steps.cache.outputs.cache-hit != 'true'
      shell: bash
      run: |
        mkdir -p "$RUNNER_TEMP/promptsieve/source"
        cd "$RUNNER_TEMP/promptsieve/source"
        cp -R "$GITHUB_ACTION_PATH"/{Cargo.toml,Cargo.lock,README.md,build.rs,src,rules} .
        cargo install --locked --force --path . --root ..

    # Saved at once, since a cache is otherwise saved only by a job that passes.
    - name: Save the program
      if: inputs.binary == '' && steps.cache.outputs.cache-hit != 'true'
      uses: actions/cache/save@55cc8345863c7cc4c66a329aec7e433d2d1c52a9 # v6.1.0
      with:
        key: ${{ steps.source.outputs.key }}
        path: ${{ runner.temp }}/promptsieve/bin

    - name: Scan
      id: scan
      shell: bash
      env:
        INPUT_PATHS: ${{ inputs.paths }}
        INPUT_ARGS: ${{ inputs.args }}
        INPUT_FAIL_ON: ${{ inputs.fail-on }}
        INPUT_UPLOAD: ${{ inputs.upload }}
        INPUT_BINARY: ${{ inputs.binary }}
      run: |
        case $INPUT_UPLOAD in
          true) shown=concise ;;
          false) shown=github ;;
          *) echo '::error::The input "upload" must be true or false.' && exit 2 ;;
        esac
        read -r -d '' -a args <<<"$INPUT_ARGS" || true
        if [[ -n $INPUT_FAIL_ON ]]; then args+=(--fail-on "$INPUT_FAIL_ON"); fi
        paths=()
        while IFS= read -r path; do
          if [[ -n $path ]]; then paths+=("$path"); fi
        done <<<"$INPUT_PATHS"
        scan() { "${INPUT_BINARY:-$RUNNER_TEMP/promptsieve/bin/promptsieve}" check "${args[@]}" "$@" -- "${paths[@]}"; }

        sarif=$RUNNER_TEMP/promptsieve-$RANDOM$RANDOM.sarif
        code=0
        scan --format sarif --output-file "$sarif" || code=$?
        if ((code > 1)); then exit "$code"; fi
        scan --format "$shown" 2>/dev/null || true
        printf 'sarif-file=%s\nexit-code=%s\n' "$sarif" "$code" >>"$GITHUB_OUTPUT"

    - name: Upload the findings
      if: inputs.upload == 'true'
      uses: github/codeql-action/upload-sarif@536ab0cf61cdc964bbc218ac93b5274e7c297b2c # v4.39.7
      with:
        sarif_file: ${{ steps.scan.outputs.sarif-file }}
        category: ${{ inputs.category }}

    - name: Fail on findings
      if: steps.scan.outputs.exit-code != '0'
      shell: bash
      run: |
        echo '::error::promptsieve has findings that fail the job. The step "Scan" lists them.'
        exit 1
