modules += shared_module(
  'racheck-assembler',
  ['assemble.c', 'batch.c', 'dialects.c', 'disassemble.c', 'module.c'],
  name_prefix: '',
  c_args: strict_args,
  dependencies: [internal_dep, llvm],
  gnu_symbol_visibility: 'hidden',
  install: true,
  install_dir: module_dir,
)
