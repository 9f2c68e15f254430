library_sources += files(
  'confine.c',
  'disk.c',
  'file_list.c',
  'git.c',
  'git_place.c',
  'listing.c',
  'mount_table.c',
  'node.c',
  'path.c',
  'revision.c',
  'source.c',
  'watch.c',
)
