library_sources += files(
  'derived.c',
  'display.c',
  'edit_distance.c',
  'error.c',
  'json_out.c',
  'parallel.c',
  'path.c',
  'rope.c',
  'table.c',
  'text.c',
  'word_list.c',
  'wrap.c',
)
if has_mount
  library_sources += files('mount_table.c')
endif
