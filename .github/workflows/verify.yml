name: Verify leaderboard entries

on:
  pull_request:
    paths: ["leaderboards/**"]

permissions:
  contents: read

jobs:
  verify:
    runs-on: ubuntu-latest
    timeout-minutes: 20
    steps:
      # The scorer comes from the target branch; of the pull request, only its entries are read.
      - uses: actions/checkout@v4
        with:
          ref: ${{ github.event.pull_request.base.sha }}
          path: trusted
          persist-credentials: false
      - uses: actions/checkout@v4
        with:
          path: submitted
          sparse-checkout: leaderboards
          persist-credentials: false
      - uses: actions/setup-python@v5
        with:
          python-version: "3.11"
      - run: python -m pip install --constraint trusted/constraints.txt ./trusted
      - name: Score every entry again
        run: noisebench verify --board submitted/leaderboards
      - name: Check each suite's table
        run: |
          for folder in submitted/leaderboards/*/; do
            noisebench leaderboard "$(basename "$folder")" --board submitted/leaderboards \
              --format markdown | diff "$folder/README.md" -
          done
      - name: Check that an outside pull request only adds self-reported entries
        if: github.event.pull_request.head.repo.fork
        run: |
          cd trusted/leaderboards
          find . -type f ! -name README.md -print0 | while IFS= read -r -d '' file; do
            cmp "$file" "../../submitted/leaderboards/$file"
          done
