modules += shared_module(
  'racheck-unicorn',
  ['aarch64.c', 'machine.c', 'module.c', 'riscv64.c', 'thumb2.c', 'x86_64.c', 'x86_vex.c'],
  name_prefix: '',
  c_args: strict_args,
  include_directories: includes,
  dependencies: unicorn,
  gnu_symbol_visibility: 'hidden',
  install: true,
  install_dir: module_dir,
)
