# Posts a pull request's change in metrics, and fails past the tolerances in params.yaml.
# It reads the secret DVC_CONFIG_LOCAL and the variables DVC_PLUGIN and METRICS_RUNNER, all optional.
name: Metrics

on:
  pull_request:
  push:  # fills the cache that pull requests start from
    branches: [main, master]

concurrency:
  group: metrics-${{ github.ref }}
  cancel-in-progress: true

permissions:
  contents: read
  pull-requests: write

defaults:
  run:
    shell: bash

jobs:
  compare:
    runs-on: ${{ vars.METRICS_RUNNER || 'ubuntu-latest' }}
    steps:
      - uses: actions/checkout@v6
        with:
          fetch-depth: 2  # the pull request as merged, and its base
          persist-credentials: false

      - uses: actions/setup-python@v6
        with:
          python-version-file: .python-version

      - name: Install
        env:
          DVC_PLUGIN: ${{ vars.DVC_PLUGIN }}  # such as dvc-s3
        run: pip install --quiet --requirement requirements.txt ${DVC_PLUGIN:+"$DVC_PLUGIN"}

      - name: Find the remote
        env:
          DVC_CONFIG_LOCAL: ${{ secrets.DVC_CONFIG_LOCAL }}  # the remote's credentials
        run: |
          printenv DVC_CONFIG_LOCAL > .dvc/config.local
          echo "REMOTE=$(dvc config core.remote 2> /dev/null)" >> "$GITHUB_ENV"

      # Forks can read this cache, so what comes from a remote stays out of it.
      - if: ${{ !env.REMOTE }}
        uses: actions/cache@v5
        with:
          path: .dvc/cache
          key: dvc-${{ github.sha }}
          restore-keys: dvc-

      # Its committed metrics may be out of date. They stand if it cannot run, so that a repair can pass.
      - name: Bring the base up to date
        if: github.event_name == 'pull_request'
        continue-on-error: true
        run: |
          git switch --force-create metrics-base HEAD^
          if [ "$REMOTE" ]; then dvc pull --force --allow-missing; fi
          dvc repro
          git add --all
          git -c user.name=ci -c user.email=ci@localhost commit --allow-empty --message "Run the base"

      - name: Rerun what is stale
        if: github.event_name == 'pull_request' || !env.REMOTE
        run: |
          git switch --force --detach "$GITHUB_SHA"
          if [ "$REMOTE" ]; then dvc pull --force --allow-missing; fi
          dvc repro

      - name: Compare
        if: github.event_name == 'pull_request'
        run: python -m seascaffold.cli compare metrics-base | tee "$GITHUB_STEP_SUMMARY" "$RUNNER_TEMP/table.md"

      # A fork's token cannot comment. Its table is in the job's summary.
      - name: Post the table
        if: ${{ !cancelled() && github.event.pull_request.head.repo.full_name == github.repository }}
        env:
          GH_TOKEN: ${{ github.token }}
          NUMBER: ${{ github.event.number }}
        run: |
          if [ -s "$RUNNER_TEMP/table.md" ]; then gh pr comment "$NUMBER" --body-file "$RUNNER_TEMP/table.md"; fi
