trials = custom_target(
  'settings_trials',
  output: 'trials.jsonl',
  command: [python, '-B', files('../../conformance/settings_keys.py')],
  capture: true,
  depend_files: schema_files,
  build_by_default: false,
)
test(
  'settings-schema',
  executable(
    'test_schema',
    'test_schema.c',
    include_directories: include_directories('../../../src/clients/claude/settings'),
    dependencies: [libctxfs, cmocka],
  ),
  args: trials,
  suite: 'unit',
  timeout: 120,
)
