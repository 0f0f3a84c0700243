# The kinds of target that Fanfold is made of. A folder's sources are all the
# .cpp files in it. USES names libraries without their prefix "Fanfold".

# Everything that a user runs, without the tests.
add_custom_target(tools)

# Where the man pages and the tests find tools that this machine can run.
set(FANFOLD_RUNNABLE ${PROJECT_BINARY_DIR}/bin)
if(CMAKE_CROSSCOMPILING_EMULATOR)
  set(FANFOLD_RUNNABLE ${PROJECT_BINARY_DIR}/emulated)
endif()

function(fanfold_emulate name)
  list(JOIN CMAKE_CROSSCOMPILING_EMULATOR " " emulator)
  file(GENERATE OUTPUT ${FANFOLD_RUNNABLE}/${name}
       CONTENT "#!/bin/sh\nexec ${emulator} '$<TARGET_FILE:${name}>' \"$@\"\n"
       FILE_PERMISSIONS OWNER_READ OWNER_WRITE OWNER_EXECUTE)
endfunction()

# Reading these would otherwise be a third of the build.
file(CONFIGURE OUTPUT Precompiled.cpp CONTENT "")
add_library(FanfoldPrecompiled OBJECT ${PROJECT_BINARY_DIR}/Precompiled.cpp)
target_link_libraries(FanfoldPrecompiled PRIVATE FanfoldLLVM)
target_precompile_headers(FanfoldPrecompiled PRIVATE
  <llvm/ADT/DenseMap.h> <llvm/ADT/STLExtras.h> <llvm/ADT/StringExtras.h>
  <llvm/ADT/StringMap.h> <llvm/Support/Format.h> <llvm/Support/raw_ostream.h>
  <llvm/Support/JSON.h> <llvm/Support/Path.h> <llvm/Support/VirtualFileSystem.h>
  <algorithm> <chrono> <deque> <functional> <map> <memory> <set> <variant>)

# gold links the static tools sooner, and a tool that it has just written starts sooner
# too. On Arm its static programs cannot catch an exception.
if(FANFOLD_STATIC AND CMAKE_SYSTEM_PROCESSOR STREQUAL x86_64)
  include(CheckLinkerFlag)
  check_linker_flag(CXX -fuse-ld=gold FANFOLD_HAS_GOLD)
endif()

function(fanfold_add_folders parent)
  file(GLOB lists CONFIGURE_DEPENDS ${parent}/*/CMakeLists.txt)
  foreach(list IN LISTS lists)
    get_filename_component(folder ${list} DIRECTORY)
    add_subdirectory(${folder})
  endforeach()
endfunction()

function(fanfold_use target)
  list(TRANSFORM ARGN PREPEND Fanfold)
  target_link_libraries(${target} PUBLIC ${ARGN})
  target_precompile_headers(${target} REUSE_FROM FanfoldPrecompiled)
endfunction()

# The files of a folder use the same templates, so they are compiled as one unit, and
# their private names must differ. These folders are left out: their files follow one
# pattern, names and all, or are large enough to be worth a core each.
set(fanfold_separate_folders
    ISA/Timing Sim/Devices Sim/Exec)

function(fanfold_unite target)
  set_target_properties(${target} PROPERTIES UNITY_BUILD ON UNITY_BUILD_MODE GROUP
                        UNITY_BUILD_CODE_BEFORE_INCLUDE "// NOLINTNEXTLINE(bugprone-suspicious-include)")
  foreach(source IN LISTS ARGN)
    get_filename_component(folder ${source} DIRECTORY)
    file(RELATIVE_PATH folder ${PROJECT_SOURCE_DIR}/lib ${folder})
    if(NOT folder IN_LIST fanfold_separate_folders)
      string(MAKE_C_IDENTIFIER ${folder} group)
      set_source_files_properties(${source} PROPERTIES UNITY_GROUP ${group})
    endif()
  endforeach()
endfunction()

# fanfold_part(NAME SOURCES GLOB... USES ...) builds some of a folder's sources as
# a library of their own, so that a tool waits for nothing that it does not call.
function(fanfold_part name)
  cmake_parse_arguments(arg "" "" "SOURCES;USES" ${ARGN})
  if(arg_SOURCES)
    file(GLOB sources CONFIGURE_DEPENDS ${arg_SOURCES})
  else()
    file(GLOB_RECURSE sources CONFIGURE_DEPENDS *.cpp)
  endif()
  add_library(Fanfold${name} STATIC ${sources})
  if(FANFOLD_UNITY)
    fanfold_unite(Fanfold${name} ${sources})
  endif()
  set_property(GLOBAL APPEND PROPERTY FANFOLD_LIBRARIES ${name})
  fanfold_use(Fanfold${name} ${arg_USES})
endfunction()

# fanfold_library(NAME [SOURCES GLOB...] USES ...) builds lib/NAME. The library and
# its users see include/fanfold/NAME through an include path of its own, so that
# including a library that is not in USES fails to compile.
function(fanfold_library name)
  fanfold_part(${name} ${ARGN})
  set(view ${PROJECT_BINARY_DIR}/include/${name})
  file(MAKE_DIRECTORY ${view}/fanfold)
  file(CREATE_LINK ${PROJECT_SOURCE_DIR}/include/fanfold/${name}
       ${view}/fanfold/${name} SYMBOLIC)
  target_include_directories(Fanfold${name} PUBLIC ${view})
endfunction()

# fanfold_tool(NAME [PRIVATE] [SOURCES ...] USES ...) builds NAME.cpp into bin/
# and installs it, unless it is PRIVATE to the build.
function(fanfold_tool name)
  cmake_parse_arguments(arg "PRIVATE" "" "SOURCES;USES" ${ARGN})
  add_executable(${name} ${name}.cpp ${arg_SOURCES})
  fanfold_use(${name} ${arg_USES})
  target_link_options(${name} PRIVATE -Wl,--gc-sections)
  if(FANFOLD_STATIC)
    target_link_libraries(${name} PRIVATE FanfoldStatic -static)
    target_link_options(${name} PRIVATE $<$<BOOL:${FANFOLD_HAS_GOLD}>:-fuse-ld=gold>)
  endif()
  if(NOT arg_PRIVATE)
    set_target_properties(${name} PROPERTIES
                          RUNTIME_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR}/bin)
    add_dependencies(tools ${name})
    set_property(GLOBAL APPEND PROPERTY FANFOLD_TOOLS ${name})
    if(CMAKE_CROSSCOMPILING_EMULATOR)
      fanfold_emulate(${name})
    endif()
  endif()
endfunction()
