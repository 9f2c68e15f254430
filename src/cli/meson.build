program_sources += files(
  'main.c',
  'options.c',
  'output.c',
  'session.c',
  'show.c',
  'tokens.c',
)
