# run.sh builds these for libFuzzer. Any other build replays the kept inputs through them.
is_fuzzing = get_option('c_args').contains('-fsanitize=fuzzer-no-link')

command_sources = []
foreach source : cli_sources
  if import('fs').name(source) != 'main.c'
    command_sources += source
  endif
endforeach
command_objects = racheck.extract_objects(command_sources)
fuzz_support = static_library(
  'fuzz_support',
  files('command.c', 'fuzz.c', 'mutate.c'),
  is_fuzzing ? [] : files('replay.c'),
  objects: command_objects,
  dependencies: cli_deps,
)

foreach name : ['allocation', 'dump', 'gaps', 'generic', 'json', 'lowering', 'thumb2']
  target = executable(
    name,
    'targets' / name + '.c',
    link_with: fuzz_support,
    link_args: is_fuzzing ? ['-fsanitize=fuzzer', '-Wl,--undefined=LLVMFuzzerCustomMutator'] : [],
    dependencies: cli_deps,
  )
  test('fuzz_' + name, target, args: meson.current_source_dir() / 'inputs' / name, suite: 'fuzz')
endforeach
