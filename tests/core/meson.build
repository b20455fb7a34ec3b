test(
  'core',
  executable('core_tests', files('builder.c', 'containers.c', 'dominance.c', 'report.c'), dependencies: test_deps),
)
test('layers', find_program('layers.sh'), args: meson.project_source_root())
