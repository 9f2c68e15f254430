program_sources += files(
  'main.c',
  'mount.c',
  'options.c',
  'output.c',
  'session.c',
  'show.c',
  'tokens.c',
  'unmount.c',
)
