wrapped = []
foreach name : ['malloc', 'calloc', 'realloc', 'aligned_alloc', 'strdup', 'strndup', 'free']
  wrapped += '-Wl,--wrap=' + name
endforeach

test(
  'memory',
  executable(
    'memory_tests',
    unicorn.found() and llvm.found() ? files('execution.c') : [],
    files('../generic/trial.c', 'code.c', 'commands.c', 'failing.c', 'functions.c', 'reports.c', 'tables.c'),
    c_args: '-DRA_SOURCE_ROOT="@0@"'.format(meson.project_source_root()),
    objects: command_objects,
    link_with: random_functions,
    link_args: wrapped,
    dependencies: test_deps + cli_deps,
  ),
  depends: modules,
  timeout: 300,
)

# A sanitizer's shadow memory fits under no cap.
if get_option('b_sanitize') == 'none'
  test('limits', executable('limits_tests', 'limits.c', dependencies: shell_dep), depends: racheck, timeout: 120)
endif
