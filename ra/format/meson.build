library_sources += files('escape.c', 'format.c')
