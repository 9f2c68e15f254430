library_sources += files(
  'checks.c',
  'client.c',
  'config.c',
  'config_checks.c',
  'config_file.c',
  'explain.c',
  'keys.c',
  'layers.c',
  'roots.c',
  'text.c',
)
