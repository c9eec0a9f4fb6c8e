- id: claimtie
  name: claimtie audit
  description: Fail the commit if the paper contradicts its results, or the results were invented.
  entry: claimtie audit --reviewer none --out .aris/pre-commit
  args: [., --fail-on, fail]
  language: python
  pass_filenames: false
  always_run: true
