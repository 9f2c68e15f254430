library_sources += files(
  'calls.c',
  'folders.c',
  'reader.c',
  'record.c',
  'shell.c',
  'shell_words.c',
  'transcripts.c',
)
