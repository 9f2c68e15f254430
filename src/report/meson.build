library_sources += files(
  'context_json.c',
  'context_text.c',
  'display.c',
  'explain.c',
  'json_out.c',
  'report.c',
  'rope.c',
  'table.c',
)
