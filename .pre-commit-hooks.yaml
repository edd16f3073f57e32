# No file names are passed, since a change to a shared type breaks subjects whose files are untouched.
# They compare with the default branch, since before a push or in CI nothing differs from HEAD.
# The hooks always run, since pre-commit does not count a deleted file as a changed one.
- id: avrovet
  name: avrovet
  description: Check Avro schema changes. Downloads avrovet's released binary on first use.
  language: script
  entry: scripts/avrovet check
  args: [--git]
  always_run: true
  pass_filenames: false

- id: avrovet-installed
  name: avrovet
  description: Check Avro schema changes with the avrovet that is on PATH.
  language: system
  entry: avrovet check
  args: [--git]
  always_run: true
  pass_filenames: false
