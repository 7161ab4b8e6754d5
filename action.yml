name: spring-autotest
description: Writes and verifies JUnit tests for a Spring project's endpoints, and reports bugs and coverage.
branding:
  icon: check-circle
  color: green

inputs:
  project:
    description: The folder of the top pom.xml or settings.gradle.
    default: "."
  report-dir:
    description: Where the report is written.
    default: autotest-report
  depth:
    description: What runs for real, one of services, controller and application. By default as in autotest.toml.
    default: ""
  changed:
    description: Audit only what the changes since this git reference can affect.
    default: ""
  shard:
    description: Audit only part I of N, such as 1/3.
    default: ""
  fail-on-findings:
    description: Whether a finding that is not accepted fails the job.
    default: "false"
  merge:
    description: Instead of auditing, join the shards' reports that lie in the subfolders of this folder.
    default: ""
  diff:
    description: Instead of auditing, report what a client would notice since this git reference.
    default: ""
  fail-on-changes:
    description: Whether a diff that finds a change, or cannot compare everything, fails the job.
    default: "false"
  arguments:
    description: Further arguments of autotest, one on each line. Those after a line "--" go to Maven or Gradle.
    default: ""

outputs:
  status:
    description: PASSED, FAILED or INCONCLUSIVE; for a diff UNCHANGED, CHANGED or INCONCLUSIVE. Empty if it could not start.
    value: ${{ steps.autotest.outputs.status }}

runs:
  using: composite
  steps:
    - id: python
      uses: actions/setup-python@v7
      with:
        python-version: "3.12"
        update-environment: false
    # Inputs travel as variables, so that a branch's name can never become shell code.
    - id: autotest
      shell: bash
      run: bash "$GITHUB_ACTION_PATH/scripts/github-action"
      env:
        PYTHON: ${{ steps.python.outputs.python-path }}
        INPUT_PROJECT: ${{ inputs.project }}
        INPUT_REPORT_DIR: ${{ inputs.report-dir }}
        INPUT_DEPTH: ${{ inputs.depth }}
        INPUT_CHANGED: ${{ inputs.changed }}
        INPUT_SHARD: ${{ inputs.shard }}
        INPUT_FAIL_ON_FINDINGS: ${{ inputs.fail-on-findings }}
        INPUT_MERGE: ${{ inputs.merge }}
        INPUT_DIFF: ${{ inputs.diff }}
        INPUT_FAIL_ON_CHANGES: ${{ inputs.fail-on-changes }}
        INPUT_ARGUMENTS: ${{ inputs.arguments }}
