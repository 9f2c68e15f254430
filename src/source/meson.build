library_sources += files(
  'backend.c',
  'confine.c',
  'disk.c',
  'file_list.c',
  'git_facts.c',
  'git_layout.c',
  'listing.c',
  'memory.c',
  'node.c',
  'revision.c',
  'source.c',
  'watch.c',
)
