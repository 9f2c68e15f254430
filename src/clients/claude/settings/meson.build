library_sources += files('schema.c')
