cli_sources = files(
  'alloc.c',
  'backends.c',
  'check.c',
  'crash.c',
  'execute.c',
  'explain.c',
  'functions.c',
  'hash.c',
  'heap.c',
  'input.c',
  'listing.c',
  'listing_code.c',
  'llvm.c',
  'main.c',
  'options.c',
  'print.c',
  'progress.c',
  'run.c',
  'sentinel_ops.c',
  'sentinel_records.c',
  'summary.c',
)
cli_deps = [internal_dep, output_dep]

install_man('racheck.1')
