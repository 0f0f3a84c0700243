fanfold_library(Sim SOURCES Cpu/*.cpp Devices/*.cpp Exec/*.cpp Exec/Interpreter/*.cpp Run/*.cpp
                USES ISA Tape Rt11)
target_include_directories(FanfoldSim PRIVATE .)

# Without this, and on other hosts, the simulator keeps to its portable fast path.
option(FANFOLD_TRANSLATOR "Translate hot PDP-11 code to x86-64, if asmjit is found" ON)
if(FANFOLD_TRANSLATOR AND CMAKE_SYSTEM_PROCESSOR MATCHES "^(x86_64|amd64)$"
   AND CMAKE_SIZEOF_VOID_P EQUAL 8)
  find_package(asmjit CONFIG)
endif()
if(TARGET asmjit::asmjit)
  # asmjit renames its interface from time to time, and its package states no version.
  include(CheckCXXSourceCompiles)
  set(CMAKE_REQUIRED_LIBRARIES asmjit::asmjit)
  set(CMAKE_TRY_COMPILE_TARGET_TYPE STATIC_LIBRARY)
  check_cxx_source_compiles("
    #include <asmjit/x86.h>
    void use(asmjit::x86::Assembler &as) {
      constexpr asmjit::x86::Gpq base = asmjit::x86::rbx;
      as.mov(base, as.code()->labelOffset(as.newLabel()));
    }" FANFOLD_ASMJIT_FITS)
  if(NOT FANFOLD_ASMJIT_FITS)
    message(STATUS "This asmjit lacks the interface of 1.9, so the simulator keeps to its portable path")
  endif()
endif()
if(TARGET asmjit::asmjit AND FANFOLD_ASMJIT_FITS)
  file(GLOB translator CONFIGURE_DEPENDS Exec/X86/*.cpp)
  target_sources(FanfoldSim PRIVATE ${translator})
  target_include_directories(FanfoldSim SYSTEM PRIVATE
                             $<TARGET_PROPERTY:asmjit::asmjit,INTERFACE_INCLUDE_DIRECTORIES>)
  # Only the library: its compile options would not match the precompiled header's.
  target_link_libraries(FanfoldSim PRIVATE $<LINK_ONLY:asmjit::asmjit>)
  set_source_files_properties(Exec/Translator.cpp PROPERTIES
                              COMPILE_DEFINITIONS FANFOLD_TRANSLATES_TO_X86)
endif()
