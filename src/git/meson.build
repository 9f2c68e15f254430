library_sources += files(
  'batch.c',
  'config.c',
  'conversions.c',
  'index.c',
  'objects.c',
  'renames.c',
  'run.c',
  'spawn.c',
)
