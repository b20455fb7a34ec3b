library_sources += files('flags.c', 'meaning.c', 'moves.c')
