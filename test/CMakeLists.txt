find_package(GTest REQUIRED)
find_program(FANFOLD_LIT NAMES lit.py lit HINTS ${llvm_bindir}/../build/utils/lit REQUIRED)
find_program(FANFOLD_FILECHECK FileCheck HINTS ${llvm_bindir} ${llvm_bindir}/../libexec/llvm REQUIRED)
get_filename_component(llvm_test_tools ${FANFOLD_FILECHECK} DIRECTORY)

# Optimising the tests would cost more time than it saves, so they need a precompiled
# header of their own.
add_library(FanfoldTestPrecompiled OBJECT ${PROJECT_BINARY_DIR}/Precompiled.cpp)
target_link_libraries(FanfoldTestPrecompiled PRIVATE FanfoldLLVM GTest::gtest_main)
target_compile_options(FanfoldTestPrecompiled PRIVATE -O0)
get_target_property(headers FanfoldPrecompiled PRECOMPILE_HEADERS)
target_precompile_headers(FanfoldTestPrecompiled PRIVATE ${headers} <gtest/gtest.h> <random>)

# unit/LIBRARY holds the GoogleTest cases of one library; they may use any other.
get_property(libraries GLOBAL PROPERTY FANFOLD_LIBRARIES)
file(GLOB folders CONFIGURE_DEPENDS RELATIVE ${CMAKE_CURRENT_SOURCE_DIR}/unit unit/*)
foreach(name IN LISTS folders)
  file(GLOB sources CONFIGURE_DEPENDS unit/${name}/*.cpp)
  if(sources)
    add_executable(${name}Tests ${sources})
    if(FANFOLD_STATIC AND FANFOLD_HAS_GOLD)
      target_link_options(${name}Tests PRIVATE -fuse-ld=gold)
    endif()
    fanfold_use(${name}Tests ${libraries})
    target_link_libraries(${name}Tests PRIVATE GTest::gtest_main)
    target_compile_options(${name}Tests PRIVATE -O0)
    set_target_properties(${name}Tests PROPERTIES RUNTIME_OUTPUT_DIRECTORY unit
                          PRECOMPILE_HEADERS_REUSE_FROM FanfoldTestPrecompiled)
    add_test(NAME unit-${name} COMMAND ${name}Tests --gtest_brief=1)
    # lit.cfg.py says why.
    set_tests_properties(unit-${name} PROPERTIES ENVIRONMENT ASAN_OPTIONS=allow_user_poisoning=0)
  endif()
endforeach()

# Without libFuzzer the targets are not built, but clang-tidy still finds them.
add_custom_target(fuzzers)
file(GLOB fuzz_sources CONFIGURE_DEPENDS fuzz/*.cpp)
foreach(source IN LISTS fuzz_sources)
  get_filename_component(name ${source} NAME_WE)
  add_executable(fuzz-${name} ${source})
  fanfold_use(fuzz-${name} ${libraries})
  target_link_options(fuzz-${name} PRIVATE -fsanitize=fuzzer)
  set_target_properties(fuzz-${name} PROPERTIES RUNTIME_OUTPUT_DIRECTORY fuzz
                        EXCLUDE_FROM_ALL $<NOT:$<BOOL:${FANFOLD_FUZZERS}>>)
  add_dependencies(fuzzers fuzz-${name})
endforeach()

configure_file(lit.site.cfg.py.in lit.site.cfg.py @ONLY)
add_test(NAME lit COMMAND ${Python3_EXECUTABLE} ${FANFOLD_LIT} --succinct --verbose
                          --no-progress-bar ${CMAKE_CURRENT_BINARY_DIR})
