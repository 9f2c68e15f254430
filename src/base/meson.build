library_sources += files(
  'display.c',
  'edit_distance.c',
  'error.c',
  'json_out.c',
  'mount_table.c',
  'path.c',
  'rope.c',
  'table.c',
  'text.c',
  'word_list.c',
  'wrap.c',
)
