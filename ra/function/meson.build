library_sources += files('builder.c', 'finish.c', 'vocabulary.c')
