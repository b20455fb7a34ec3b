library_sources += files('reg_effect.c')
