# Validates each platform on a runner of its own, wave by wave, and audits the evidence once.
# A failure skips later waves, and a lost runner gives INCOMPLETE.
#
# - Runners share files, not processes. A validator must start the services that it needs, or reach
#   deployed ones.
# - Every platform needs a `command`; none can be `manual`.
# - There are jobs for four waves. For more, copy the last wave's job, add it to `audit`'s `needs`,
#   and raise the number in `plan`.
# - An older GitHub Enterprise Server may not read the YAML anchors.
name: Platforms

on: [pull_request, workflow_dispatch]

permissions:
  contents: read

jobs:
  plan:
    runs-on: ubuntu-latest
    outputs:
      waves: ${{ steps.gate.outputs.waves }}
    steps:
      - &checkout
        uses: actions/checkout@v6
        with:
          persist-credentials: false
      - id: gate
        uses: OWNER/plangate@main
        with:
          path: .plangate/platforms
      - name: Refuse more waves than there are jobs
        if: fromJSON(steps.gate.outputs.waves)[4]
        run: |
          echo "::error::The platforms need more than 4 waves. Add a job for each further wave."
          exit 1

  wave-0:
    needs: plan
    strategy:
      fail-fast: false
      matrix:
        platform: ${{ fromJSON(needs.plan.outputs.waves)[0] }}
    runs-on: &runner ${{ contains(fromJSON('["ios", "macos"]'), matrix.platform) && 'macos-latest' || 'ubuntu-latest' }}
    steps: &validate
      - *checkout
      - &install
        uses: OWNER/plangate@main
        with:
          check: false
      - &download
        uses: actions/download-artifact@v7
        with:
          pattern: evidence-*
          merge-multiple: true
          path: ${{ runner.temp }}/earlier
      - &unpack
        name: Unpack this run's evidence, in place of any that was committed
        run: |
          rm -rf e2e-evidence
          shopt -s nullglob
          for archive in "$RUNNER_TEMP"/earlier/*.tar; do tar -xf "$archive"; done

      # Install what your validators need here.

      - id: validate
        name: Validate
        env:
          PLATFORM: ${{ matrix.platform }}
        run: plangate run --alone --mode sequential -- platforms "$PLATFORM"
      # An archive keeps the hidden files and the file names that an artifact would not.
      - id: pack
        name: Pack this platform's evidence
        if: ${{ !cancelled() && steps.validate.outcome != 'skipped' }}
        env:
          PLATFORM: ${{ matrix.platform }}
          ARCHIVE: ${{ runner.temp }}/${{ github.job }}-${{ strategy.job-index }}.tar
          COPYFILE_DISABLE: "1" # or macOS adds a file for each one's attributes
        run: |
          folder=$(plangate waves .plangate/platforms --format json |
            jq -r '.plans[].assignments[] | select(.platform == env.PLATFORM) | .evidence_dir')
          # Evidence is masked when its validator ends, so a run that was killed uploads none.
          jq -e '.state != "running"' "$folder/plangate-stamp.json"
          tar -cf "$ARCHIVE" "$folder"
      - uses: actions/upload-artifact@v6
        if: ${{ !cancelled() && steps.pack.outcome == 'success' }}
        with:
          name: evidence-${{ github.job }}-${{ strategy.job-index }}
          path: ${{ runner.temp }}/${{ github.job }}-${{ strategy.job-index }}.tar
          overwrite: true

  wave-1:
    needs: [plan, wave-0]
    if: fromJSON(needs.plan.outputs.waves)[1]
    strategy:
      fail-fast: false
      matrix:
        platform: ${{ fromJSON(needs.plan.outputs.waves)[1] }}
    runs-on: *runner
    steps: *validate

  wave-2:
    needs: [plan, wave-1]
    if: fromJSON(needs.plan.outputs.waves)[2]
    strategy:
      fail-fast: false
      matrix:
        platform: ${{ fromJSON(needs.plan.outputs.waves)[2] }}
    runs-on: *runner
    steps: *validate

  wave-3:
    needs: [plan, wave-2]
    if: fromJSON(needs.plan.outputs.waves)[3]
    strategy:
      fail-fast: false
      matrix:
        platform: ${{ fromJSON(needs.plan.outputs.waves)[3] }}
    runs-on: *runner
    steps: *validate

  # It runs whatever failed, since GitHub counts a required job that was skipped as passed.
  audit:
    needs: [plan, wave-0, wave-1, wave-2, wave-3]
    if: ${{ !cancelled() }}
    runs-on: ubuntu-latest
    outputs:
      verdict: ${{ steps.audit.outputs.verdict }}
    steps:
      - *checkout
      - *install
      - *download
      - *unpack
      - id: audit
        run: plangate audit
      - uses: actions/upload-artifact@v6
        if: ${{ !cancelled() }}
        with:
          name: coordinated-report
          path: e2e-evidence/coordinated-report.*
          overwrite: true
