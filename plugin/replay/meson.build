library_sources += files('replay.c')
