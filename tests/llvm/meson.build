if not has_plugin or not build_cli
  subdir_done()
endif

llvm_tools = []
foreach tool : ['llc', 'clang', 'ld.lld']
  llvm_tools += find_program(llvm_bin_dir / tool, required: false)
endforeach
if not llvm_tools[0].found()
  subdir_done()
endif

corrupt = shared_module('corrupt', 'corrupt.cpp', name_prefix: '', cpp_args: llvm_cpp_args, dependencies: llvm)
llvm_test_args = ['-DLLVM_BIN_DIR="@0@"'.format(llvm_bin_dir)]
# A sanitized plugin needs its runtime loaded first, which stock tools do not do.
preload = ''
if get_option('b_sanitize').contains('address')
  runtime = cc.get_id() == 'clang' ? 'libclang_rt.asan-@0@.so'.format(host_machine.cpu_family()) : 'libasan.so'
  preload = run_command(cc.cmd_array(), '-print-file-name=' + runtime, check: true).stdout().strip()
endif
llvm_test_args += '-DPRELOAD="@0@"'.format(preload)

llvm_test_sources = files('../../plugin/llvm/pipeline.c', 'command.c', 'pairs.c', 'pipeline.c', 'plugin.c', 'stages.c', 'tools.c')
if llvm_tools[1].found() and llvm_tools[2].found()
  llvm_test_sources += files('clang.c')
endif
test(
  'llvm',
  executable('llvm_tests', llvm_test_sources, c_args: llvm_test_args, dependencies: shell_dep),
  depends: [racheck, llvm_plugin, corrupt],
  timeout: 300,
)
