library_sources += files(
  'renames.c',
  'run.c',
)
