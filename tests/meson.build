test_deps = [internal_dep, criterion]
subdir('allocation')
subdir('cli')
subdir('core')
subdir('execution')
subdir('generic')
subdir('hook')
subdir('install')
subdir('llvm')
subdir('sentinel')
subdir('thumb2')
if build_cli
  subdir('fuzz')
  subdir('memory')
endif
