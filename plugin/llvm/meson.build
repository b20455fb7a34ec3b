add_languages('cpp', native: false)

plugin_sources = files(
  'adapter/capture.cpp',
  'adapter/opcodes.cpp',
  'adapter/passes.cpp',
  'adapter/processors.cpp',
  'adapter/reader.cpp',
  'adapter/registers.cpp',
  'compile.c',
  'lanes.c',
  'mir_files.c',
  'mir_text.c',
  'module.c',
  'pair.c',
  'pipeline.c',
  'print.c',
  'session.c',
  'shapes.c',
  'snapshots.c',
  'stages.c',
  'translate/blocks.c',
  'translate/convention.c',
  'translate/defs.c',
  'translate/dialects.c',
  'translate/opaque.c',
  'translate/operands.c',
  'translate/riscv.c',
  'translate/slots.c',
  'translate/symmetry.c',
  'translate/target.c',
  'translate/thinning.c',
  'translate/x86.c',
)

# Debian 12's Meson has no cpp_std for C++23. The rest must be as LLVM itself was built.
llvm_cpp_args = ['-std=c++23', '-fno-exceptions'] + zeroing_args
if run_command(llvm_config, '--has-rtti', check: true).stdout().strip() != 'YES'
  llvm_cpp_args += '-fno-rtti'
endif
if run_command(llvm_config, '--assertion-mode', check: true).stdout().strip() != 'ON'
  llvm_cpp_args += '-DNDEBUG'
endif
