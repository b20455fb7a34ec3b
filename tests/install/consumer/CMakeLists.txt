cmake_minimum_required(VERSION 4.4)
project(consumer C)
find_package(racheck 0.1 REQUIRED)

add_executable(with_shared main.c)
target_link_libraries(with_shared racheck::racheck)
add_executable(with_static main.c)
target_link_libraries(with_static racheck::static)

if(TARGET racheck::command)
  add_custom_target(version ALL racheck::command --version)
endif()
message(STATUS "plugin: ${racheck_LLVM_PLUGIN}")
