library_sources += files(
  'actions.c',
  'buffers.c',
  'carried.c',
  'context.c',
  'diagnostics.c',
  'frames.c',
  'imports.c',
  'lenses.c',
  'loop.c',
  'positions.c',
  'server.c',
  'workspace.c',
)
