if not unicorn.found() or not llvm.found()
  subdir_done()
endif

# Unicorn ends each run with a longjmp, on which this check of ASan's sweeps its whole fake stack.
quick_jumps = environment()
quick_jumps.append('ASAN_OPTIONS', 'detect_stack_use_after_return=0', separator: ':')

test(
  'execution',
  executable(
    'execution_tests',
    files('assignments.c', 'claims.c', 'faults.c', 'support.c', 'true_claims.c'),
    c_args: '-DCLAIMS_DIR="@0@"'.format(meson.current_source_dir() / 'claims'),
    dependencies: test_deps,
  ),
  depends: modules,
  env: quick_jumps,
  timeout: 300,
)
test(
  'execution-built-in',
  executable('execution_built_in_tests', 'built_in.c', '../sentinel/mutant.c', dependencies: test_deps),
  depends: modules,
  env: quick_jumps,
  timeout: 600,
)
if build_cli
  test(
    'execution-command',
    executable('execution_command_tests', 'command.c', dependencies: shell_dep),
    depends: [racheck, modules],
    timeout: 120,
  )
endif
