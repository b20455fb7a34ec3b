output_library = static_library(
  'racheck-output',
  files('guide.c', 'json.c', 'read.c', 'sarif.c', 'values.c'),
  c_args: strict_args,
  dependencies: [internal_dep, jansson],
  gnu_symbol_visibility: 'hidden',
  pic: true,
)
output_dep = declare_dependency(link_with: output_library, dependencies: [internal_dep, jansson])
