test('reader', executable('reader_tests', 'reader.c', dependencies: test_deps))
if not build_cli
  subdir_done()
endif

process = files('harness/process.c')
test('output', executable('output_tests', 'output.c', process, dependencies: [test_deps, output_dep]))

fixtures = executable('fixtures', 'harness/fixtures.c', process, dependencies: internal_dep)
fixture_args = [racheck, meson.current_source_dir() / 'fixtures']
test('fixtures', fixtures, args: fixture_args, depends: modules)
run_target('regenerate-fixtures', command: [fixtures, '--regenerate', fixture_args], depends: modules)

shell_args = []
foreach name, folder : {
  'COMMAND_DIR': meson.project_build_root(),
  'TESTS_DIR': meson.current_build_dir(),
  'SOURCE_DIR': meson.project_source_root(),
  'BIN_DIR': get_option('bindir'),
  'MODULE_DIR': module_dir,
  'INSTALLED_MODULE_DIR': get_option('prefix') / module_dir,
}
  shell_args += '-D@0@="@1@"'.format(name, folder)
endforeach
shell_dep = declare_dependency(sources: ['shell.c', process], compile_args: shell_args, dependencies: test_deps)

toy_module = shared_module('toy', 'toy.c', name_prefix: '', include_directories: public_includes)
test(
  'command',
  executable('command_tests', 'command.c', 'harness.c', dependencies: shell_dep),
  depends: [racheck, fixtures, toy_module, modules, libracheck.get_shared_lib()],
  timeout: 120,
)

# The manual shows every feature.
if has_plugin and unicorn.found()
  test('docs', executable('docs_tests', 'docs.c', dependencies: shell_dep), depends: [racheck, modules], timeout: 300)
endif
