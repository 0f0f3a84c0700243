# find_package(Fanfold): the tools as the targets Fanfold::ff-as and so on, and the
# functions fanfold_add_tape, fanfold_add_library and fanfold_add_test.
# See docs/building.md.

cmake_policy(PUSH)
cmake_policy(VERSION 3.21...3.25)

get_filename_component(Fanfold_BIN_DIR "${CMAKE_CURRENT_LIST_DIR}/../../../bin" ABSOLUTE)
foreach(_fanfold_tool fanfold ff-ar ff-as ff-dis ff-disk ff-dump ff-link ff-load ff-sim ff-tape)
  if(NOT TARGET Fanfold::${_fanfold_tool})
    add_executable(Fanfold::${_fanfold_tool} IMPORTED GLOBAL)
    set_target_properties(Fanfold::${_fanfold_tool} PROPERTIES
                          IMPORTED_LOCATION "${Fanfold_BIN_DIR}/${_fanfold_tool}")
  endif()
endforeach()
unset(_fanfold_tool)

# Sets `result` to the decks of some sources, by the arg_ variables of the caller.
# A depfile makes each depend on whatever its source includes or calls macros from.
function(_fanfold_assemble result name)
  set(decks "")
  foreach(source IN LISTS ARGN)
    get_filename_component(source "${source}" ABSOLUTE)
    get_filename_component(stem "${source}" NAME_WLE)
    # Sources in different folders can have the same name.
    string(MD5 hash "${source}")
    string(SUBSTRING ${hash} 0 8 hash)
    set(deck "${CMAKE_CURRENT_BINARY_DIR}/${name}.dir/${stem}-${hash}.o11")
    _fanfold_source_options(options)
    add_custom_command(
      OUTPUT "${deck}"
      COMMAND "${CMAKE_COMMAND}" -E make_directory "${CMAKE_CURRENT_BINARY_DIR}/${name}.dir"
      COMMAND Fanfold::ff-as -o "${deck}" --depfile "${deck}.d" ${arg_ASSEMBLE_OPTIONS} ${options} "${source}"
      DEPENDS "${source}" Fanfold::ff-as
      DEPFILE "${deck}.d"
      COMMENT "Assembling ${stem} for ${name}"
      VERBATIM)
    list(APPEND decks "${deck}")
  endforeach()
  set(${result} "${decks}" PARENT_SCOPE)
endfunction()

function(_fanfold_source_options result)
  list(TRANSFORM arg_DEFINITIONS PREPEND -D OUTPUT_VARIABLE options)
  foreach(folder IN LISTS arg_INCLUDE_DIRECTORIES)
    get_filename_component(folder "${folder}" ABSOLUTE)
    list(APPEND options -I "${folder}")
  endforeach()
  set(${result} "${options}" PARENT_SCOPE)
endfunction()

# Sets `result` to the files that targets make, and to the full paths of other files.
function(_fanfold_files result)
  set(files "")
  foreach(item IN LISTS ARGN)
    if(TARGET "${item}")
      get_target_property(item "${item}" FANFOLD_OUTPUT)
    endif()
    get_filename_component(item "${item}" ABSOLUTE)
    list(APPEND files "${item}")
  endforeach()
  set(${result} "${files}" PARENT_SCOPE)
endfunction()

# Adds the target `name`, which makes arg_OUTPUT by `fanfold build` with these arguments.
function(_fanfold_build name comment)
  cmake_parse_arguments(PARSE_ARGV 2 step "" "" "ARGUMENTS;DEPENDS;BYPRODUCTS")
  get_filename_component(output "${arg_OUTPUT}" ABSOLUTE BASE_DIR "${CMAKE_CURRENT_BINARY_DIR}")
  set(depfile "${CMAKE_CURRENT_BINARY_DIR}/${name}.d")
  add_custom_command(
    OUTPUT "${output}"
    BYPRODUCTS ${step_BYPRODUCTS}
    COMMAND Fanfold::fanfold build -o "${output}" --depfile "${depfile}" ${step_ARGUMENTS}
    DEPENDS ${step_DEPENDS} Fanfold::fanfold
    DEPFILE "${depfile}"
    COMMENT "${comment} ${arg_OUTPUT}"
    VERBATIM)
  add_custom_target(${name} ALL DEPENDS "${output}")
  set_target_properties(${name} PROPERTIES FANFOLD_OUTPUT "${output}")
  foreach(item IN LISTS arg_OBJECTS arg_LIBRARIES)
    if(TARGET "${item}")
      add_dependencies(${name} "${item}")
    endif()
  endforeach()
endfunction()

function(fanfold_add_library name)
  cmake_parse_arguments(PARSE_ARGV 1 arg "" "" "SOURCES;OBJECTS;INCLUDE_DIRECTORIES;DEFINITIONS;ASSEMBLE_OPTIONS")
  _fanfold_assemble(decks ${name} ${arg_UNPARSED_ARGUMENTS} ${arg_SOURCES})
  _fanfold_files(objects ${arg_OBJECTS})
  if(NOT decks AND NOT objects)
    message(FATAL_ERROR "fanfold_add_library(${name}) needs SOURCES or OBJECTS")
  endif()
  set(arg_OUTPUT "${name}.a11")
  _fanfold_build(${name} Making ARGUMENTS --force ${decks} ${objects} DEPENDS ${decks} ${objects})
endfunction()

function(fanfold_add_tape name)
  cmake_parse_arguments(PARSE_ARGV 1 arg "BOOTABLE" "OUTPUT"
    "SOURCES;OBJECTS;LIBRARIES;OVERLAYS;INCLUDE_DIRECTORIES;DEFINITIONS;ASSEMBLE_OPTIONS;LINK_OPTIONS")
  _fanfold_assemble(decks ${name} ${arg_SOURCES} ${arg_UNPARSED_ARGUMENTS})
  _fanfold_files(objects ${arg_OBJECTS} ${arg_LIBRARIES})
  if(NOT decks AND NOT objects)
    message(FATAL_ERROR "fanfold_add_tape(${name}) needs SOURCES or OBJECTS")
  endif()
  if(NOT arg_OUTPUT AND arg_OVERLAYS)
    set(arg_OUTPUT "${name}.sav")
  elseif(NOT arg_OUTPUT)
    set(arg_OUTPUT "${name}.lda")
  endif()
  if(arg_BOOTABLE)
    list(APPEND arg_LINK_OPTIONS --bootable)
  endif()
  # LINK_OPTIONS can name sources too.
  _fanfold_source_options(arguments)
  list(APPEND arguments ${arg_LINK_OPTIONS} ${decks} ${objects})
  foreach(overlay IN LISTS arg_OVERLAYS)
    if(NOT overlay MATCHES "^([0-9]+)=(.+)$")
      message(FATAL_ERROR "fanfold_add_tape(${name}): expected an overlay such as 1=edit.mac,find.mac, not ${overlay}")
    endif()
    set(region ${CMAKE_MATCH_1})
    string(REPLACE , ";" sources "${CMAKE_MATCH_2}")
    _fanfold_assemble(segment ${name} ${sources})
    list(APPEND decks ${segment})
    list(JOIN segment , segment)
    list(APPEND arguments --overlay "${region}=${segment}")
  endforeach()
  set(map "${CMAKE_CURRENT_BINARY_DIR}/${name}.map")
  _fanfold_build(${name} Linking ARGUMENTS --map "${map}" ${arguments} DEPENDS ${decks} ${objects} BYPRODUCTS "${map}")

  # A tape has no names, so `fanfold test` links the same inputs again.
  list(TRANSFORM arguments REPLACE "'" "'\"'\"'")
  list(JOIN arguments "' '" line)
  set(project "${CMAKE_CURRENT_BINARY_DIR}/${name}.dir.project")
  file(GENERATE OUTPUT "${project}" CONTENT "'${line}'\n")
  set_target_properties(${name} PROPERTIES FANFOLD_PROJECT "${project}")
endfunction()

function(fanfold_add_test name)
  cmake_parse_arguments(PARSE_ARGV 1 arg "" "TAPE;UNTIL;MAX_INSTRUCTIONS" "TESTS;OPTIONS")
  if((NOT arg_TAPE AND NOT arg_TESTS) OR arg_UNPARSED_ARGUMENTS
     OR (arg_TESTS AND (DEFINED arg_UNTIL OR DEFINED arg_MAX_INSTRUCTIONS)))
    message(FATAL_ERROR "usage: fanfold_add_test(NAME TAPE target-or-file [UNTIL text] [MAX_INSTRUCTIONS n]"
                        " [OPTIONS ...]) or fanfold_add_test(NAME TESTS file... [TAPE target-or-file] [OPTIONS ...])")
  endif()
  _fanfold_files(program ${arg_TAPE})
  if(arg_TESTS)
    if(TARGET "${arg_TAPE}")
      get_target_property(program ${arg_TAPE} FANFOLD_PROJECT)
    endif()
    list(TRANSFORM program PREPEND --program=)
    _fanfold_files(tests ${arg_TESTS})
    add_test(NAME ${name} COMMAND Fanfold::fanfold test ${program} ${arg_OPTIONS} ${tests})
    return()
  endif()
  if(NOT arg_MAX_INSTRUCTIONS)
    set(arg_MAX_INSTRUCTIONS 1000000000)
  endif()
  if(DEFINED arg_UNTIL)
    string(REPLACE ";" "\\073" text "${arg_UNTIL}")
    list(APPEND arg_OPTIONS "--until=${text}")
  endif()
  add_test(NAME ${name} COMMAND Fanfold::ff-sim --max-instructions ${arg_MAX_INSTRUCTIONS}
                                ${arg_OPTIONS} "${program}")
endfunction()

cmake_policy(POP)
