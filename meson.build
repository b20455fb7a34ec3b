project(
  'racheck',
  'c',
  version: '0.1.0',
  license: 'Apache-2.0 WITH LLVM-exception',
  meson_version: '>=1.0.0',
  # c2x is C23, under the name that Debian 12's Meson knows.
  default_options: ['c_std=c2x', 'warning_level=2', 'buildtype=debugoptimized', 'pkgconfig.relocatable=true'],
)

cc = meson.get_compiler('c')
least_version = {'gcc': '16', 'clang': '22'}.get(cc.get_id(), '0')
if cc.version().version_compare('<' + least_version)
  error('racheck is C23 and needs GCC 16 or Clang 22, not @0@ @1@. Choose one with CC and CXX.'.format(cc.get_id(), cc.version()))
endif
module_dir = get_option('libdir') / 'racheck'
add_project_arguments('-D_GNU_SOURCE', '-DRA_VERSION="@0@"'.format(meson.project_version()), language: 'c')
# Operands hold unions and are compared as bytes. Left to itself, GCC zeroes only the member that an initialiser names.
zeroing_args = cc.get_supported_arguments('-fzero-init-padding-bits=unions')
add_project_arguments(zeroing_args, language: 'c')
strict_args = cc.get_supported_arguments(
  '-Wpedantic',
  '-Wshadow',
  '-Wconversion',
  '-Wstrict-prototypes',
  '-Wmissing-prototypes',
  '-Wformat=2',
  '-Wundef',
  '-Wvla',
  '-Wwrite-strings',
)

xxhash = dependency('libxxhash')
threads = dependency('threads')
dl = cc.find_library('dl', required: false)

# Inside another project's build, only the library is made unless more is asked for.
wanted = {}
foreach feature : ['cli', 'llvm', 'unicorn', 'tests']
  wanted += {feature: get_option(feature).disable_auto_if(meson.is_subproject())}
endforeach

jansson = dependency('jansson', required: wanted['llvm'].enabled() or wanted['cli'].disabled() ? wanted['llvm'] : wanted['cli'])
unicorn = dependency('unicorn', version: '>=2.0.1', required: wanted['unicorn'])

# Meson's own LLVM dependency looks only for the versions that were out before Meson itself.
llvm = dependency('', required: false)
llvm_config = find_program('llvm-config-22', 'llvm-config', version: ['>=22', '<23'], required: wanted['llvm'])
if llvm_config.found()
  llvm_include_dir = run_command(llvm_config, '--includedir', check: true).stdout().strip()
  llvm_bin_dir = run_command(llvm_config, '--bindir', check: true).stdout().strip()
  llvm_headers = declare_dependency(compile_args: ['-isystem', llvm_include_dir])
  if cc.has_header('llvm-c/Core.h', dependencies: llvm_headers, required: wanted['llvm'])
    llvm = declare_dependency(
      dependencies: llvm_headers,
      link_args: run_command(llvm_config, '--ldflags', '--libs', '--link-shared', check: true).stdout().split(),
    )
  endif
endif

criterion = dependency('criterion', required: wanted['tests'])

public_includes = include_directories('ra/include')
includes = [include_directories('.'), public_includes]

library_sources = []
subdir('ra')
subdir('liveness')
subdir('rewrite')
subdir('oracle')
subdir('plugin/execute')
subdir('plugin/hook')
subdir('plugin/loader')
subdir('plugin/replay')

libracheck = both_libraries(
  'racheck',
  library_sources,
  c_args: strict_args,
  include_directories: includes,
  dependencies: [xxhash, threads, dl],
  gnu_symbol_visibility: 'hidden',
  version: meson.project_version(),
  install: true,
)
racheck_dep = declare_dependency(link_with: libracheck.get_shared_lib(), include_directories: public_includes)
racheck_static_dep = declare_dependency(
  link_with: libracheck.get_static_lib(),
  include_directories: public_includes,
  dependencies: [threads, dl],
)
meson.override_dependency('racheck', racheck_dep, static: false)
meson.override_dependency('racheck', racheck_static_dep, static: true)

# The command, the modules and the tests also call what the shared library hides.
internal_dep = declare_dependency(
  link_with: libracheck.get_static_lib(),
  include_directories: includes,
  dependencies: [xxhash, threads, dl],
)

modules = []
if jansson.found()
  subdir('plugin/output')
endif
if unicorn.found()
  subdir('plugin/unicorn')
endif
if llvm.found()
  subdir('plugin/assembler')
endif
has_plugin = llvm.found() and jansson.found()
if has_plugin
  subdir('plugin/llvm')
  # Defined here, so that it is built at the top of the build folder.
  llvm_plugin = shared_module(
    'racheck-llvm',
    plugin_sources,
    name_prefix: '',
    c_args: strict_args,
    cpp_args: llvm_cpp_args,
    link_args: ['-Wl,--exclude-libs,ALL', '-Wl,-z,nodelete'],
    dependencies: [output_dep, llvm],
    gnu_symbol_visibility: 'inlineshidden',
    install: true,
    install_dir: module_dir,
  )
  modules += llvm_plugin
endif
programs = []
build_cli = jansson.found() and wanted['cli'].allowed()
if build_cli
  subdir('cli')
  # Defined here, so that it is built at the top of the build folder.
  racheck = executable('racheck', cli_sources, c_args: strict_args, dependencies: cli_deps, install: true)
  meson.override_find_program('racheck', racheck)
  programs += racheck
endif
alias_target('product', libracheck.get_shared_lib(), programs, modules)
subdir('packaging')

if criterion.found()
  subdir('docs/examples')
  subdir('tests')
  subdir('bench')
endif

summary(
  {
    'library': 'built',
    'racheck command': build_cli ? 'built' : 'left out (option cli; needs libjansson-dev)',
    'LLVM plugin, .ll and .mir input': has_plugin ? 'built' : 'left out (option llvm; needs llvm-22-dev, libjansson-dev)',
    'assembler module': llvm.found() ? 'built' : 'left out (option llvm; needs llvm-22-dev)',
    'execution module': unicorn.found() ? 'built' : 'left out (option unicorn; needs libunicorn-dev)',
    'tests and examples': criterion.found() ? 'built' : 'left out (option tests; needs libcriterion-dev)',
  },
  section: 'Features',
)
