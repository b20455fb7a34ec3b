test_deps = [internal_dep, criterion]
has_cmake = find_program('cmake', version: '>=4.4', required: false).found()
tool_env = {'HAS_CMAKE': has_cmake.to_string()}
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
