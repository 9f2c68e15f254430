schema_files = files('schema.txt', 'schema_table.py')
library_sources += files('schema.c', 'schema_rules.c', 'stray_hooks.c')
library_sources += custom_target(
  'schema_table',
  output: 'schema_table.c',
  command: [python, files('schema_table.py'), '@OUTPUT@'],
  depend_files: schema_files,
)
