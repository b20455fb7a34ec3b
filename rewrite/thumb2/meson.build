library_sources += files('rewrite_op.c')
