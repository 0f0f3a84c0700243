# Compiles the libraries and the page's binding to WebAssembly. tools/web/build
# runs this under emcmake.
cmake_minimum_required(VERSION 3.25)
project(FanfoldWeb LANGUAGES CXX)

set(NATIVE_BUILD "" CACHE PATH "A native build, for ff-embed and the run-time library")
set(LLVM_SOURCE "" CACHE PATH "LLVM's lib/Support")
set(LLVM_HEADERS "" CACHE STRING "The installed headers of the same version of LLVM")
set(OPTIMIZATION -O1 CACHE STRING "-O0 compiles sooner, for work on the page")

set(CMAKE_CXX_STANDARD 20)
set(CMAKE_CXX_EXTENSIONS OFF)
# The libraries' own CMakeLists.txt expect to be in the main project.
get_filename_component(PROJECT_SOURCE_DIR ../../.. ABSOLUTE)
add_compile_options(${OPTIMIZATION} -DNDEBUG)

# Only what the libraries call. The linker names anything that is missing.
set(llvm_sources
    ABIBreak Allocator Base64 ConvertUTF ConvertUTFWrapper Errno Error ErrorHandling
    ExtensibleRTTI FormatVariadic JSON LineIterator Locale MemAlloc MemoryBuffer NativeFormatting Path Process SmallVector
    SourceMgr StringExtras StringMap StringRef Twine Unicode VirtualFileSystem
    YAMLParser YAMLTraits raw_ostream xxhash)
list(TRANSFORM llvm_sources REPLACE "(.+)" "${LLVM_SOURCE}/\\1.cpp")
add_library(FanfoldLLVM STATIC ${llvm_sources} PlainLlvm.cpp)
target_include_directories(FanfoldLLVM SYSTEM PUBLIC ${LLVM_HEADERS} PRIVATE .)
target_compile_options(FanfoldLLVM PRIVATE -w)

add_executable(ff-embed IMPORTED)
set_target_properties(ff-embed PROPERTIES IMPORTED_LOCATION ${NATIVE_BUILD}/tools/ff-embed/ff-embed)

set(FANFOLD_UNITY ON)
# The debugger's engine throws when it refuses a request.
add_compile_options(-fwasm-exceptions -include${CMAKE_CURRENT_SOURCE_DIR}/PointerIterators.h)
include(${PROJECT_SOURCE_DIR}/tools/cmake/Targets.cmake)
target_precompile_headers(FanfoldPrecompiled PRIVATE
  <llvm/Support/FormatVariadic.h> <llvm/Support/JSON.h> <llvm/Support/Path.h>
  <llvm/Support/VirtualFileSystem.h> <chrono> <variant>)
file(GLOB libraries RELATIVE ${PROJECT_SOURCE_DIR}/lib ${PROJECT_SOURCE_DIR}/lib/*)
list(REMOVE_ITEM libraries Editor Host Runtime)
foreach(library IN LISTS libraries)
  add_subdirectory(${PROJECT_SOURCE_DIR}/lib/${library} lib/${library} EXCLUDE_FROM_ALL)
endforeach()

file(GLOB sources CONFIGURE_DEPENDS ../binding/*.cpp)
add_executable(fanfold ${sources})
fanfold_use(fanfold DriverRecover DriverTest DriverTrace)
set_target_properties(fanfold PROPERTIES SUFFIX .mjs UNITY_BUILD ON)
file(GLOB_RECURSE runtime CONFIGURE_DEPENDS ${NATIVE_BUILD}/share/fanfold/*)
set_target_properties(fanfold PROPERTIES LINK_DEPENDS "${runtime}")
# With assertions, the C and C++ libraries are the ones that Emscripten comes with.
# Building the others would take minutes, so only the small parts that catching needs are built.
target_link_libraries(fanfold PRIVATE
  -nodefaultlibs -lc++-noexcept -lc++abi -lunwind -lstubs -lnoexit -lc -lmalloc -lcompiler_rt)
target_link_options(fanfold PRIVATE
  -O1 -fwasm-exceptions -sSUPPORT_LONGJMP=0 -Wl,--strip-all,--error-limit=0
  -sASSERTIONS=1 -sENVIRONMENT=worker -sALLOW_MEMORY_GROWTH -sSTACK_SIZE=8MB
  -sDYNAMIC_EXECUTION=0 --no-entry --embed-file=${NATIVE_BUILD}/share/fanfold@/share/fanfold
  -sEXPORTED_FUNCTIONS=_fanfoldCall,_free -sEXPORTED_RUNTIME_METHODS=stringToNewUTF8,UTF8ToString)
