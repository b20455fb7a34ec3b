library_sources += files('backend.c', 'index.c', 'names.c', 'report.c', 'rules.c', 'status.c', 'text.c', 'vec.c')
subdir('dump')
subdir('format')
subdir('function')
subdir('generic')
subdir('thumb2')

install_subdir('include/racheck', install_dir: get_option('includedir'))
