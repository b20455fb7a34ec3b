cli_sources = files(
  'backends.c',
  'check.c',
  'crash.c',
  'explain.c',
  'input.c',
  'listing.c',
  'listing_code.c',
  'main.c',
  'options.c',
  'progress.c',
  'run.c',
  'sentinel_ops.c',
  'sentinel_records.c',
  'summary.c',
)
absent = static_library('absent', 'absent.c', dependencies: internal_dep)
cli_deps = [internal_dep, output_dep, dependency('openmp'), declare_dependency(link_with: absent)]
