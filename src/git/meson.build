library_sources += files(
  'batch.c',
  'commits.c',
  'config.c',
  'conversions.c',
  'history.c',
  'index.c',
  'objects.c',
  'renames.c',
  'run.c',
  f'scratch_@platform@.c',
  'spawn.c',
)
