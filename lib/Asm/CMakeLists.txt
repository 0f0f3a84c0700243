fanfold_library(Asm USES ISA Object)
target_include_directories(FanfoldAsm PRIVATE .)

# Each line of MACRO-11 passes through small functions of all these folders, so
# an optimised build compiles them as one unit, in which they can be inlined.
if(CMAKE_BUILD_TYPE STREQUAL Release)
  file(GLOB_RECURSE hot Dec/*.cpp Emit/*.cpp Expr/*.cpp Source/*.cpp)
  set_source_files_properties(${hot} PROPERTIES UNITY_GROUP Asm_Dec)
  target_compile_options(FanfoldAsm PRIVATE $<$<CXX_COMPILER_ID:GNU>:-O3>)
endif()
