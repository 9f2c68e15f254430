library_sources += files(
  'collector.c',
  'context.c',
  'decision.c',
  'document.c',
  'extras.c',
  'folder_state.c',
  'folder_walk.c',
  'inventory.c',
  'options.c',
  'resolver.c',
)
