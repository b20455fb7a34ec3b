# Every function of this project has its register allocation proved as it is compiled. Configure it with clang 22.
cmake_minimum_required(VERSION 4.4)
project(checked C)

if(NOT RACHECK_PLUGIN)
  find_program(RACHECK racheck REQUIRED)
  execute_process(
    COMMAND ${RACHECK} --print-plugin
    OUTPUT_VARIABLE RACHECK_PLUGIN
    OUTPUT_STRIP_TRAILING_WHITESPACE COMMAND_ERROR_IS_FATAL ANY)
endif()

add_library(checksum STATIC checksum.c)
target_compile_options(checksum PRIVATE -O2 "-fpass-plugin=${RACHECK_PLUGIN}" "SHELL:-mllvm -racheck-stats")
