# The installed tree and its packages. The tools find share/fanfold from their own
# place, and FanfoldConfig.cmake finds the tools from its own, so it can be moved.

get_property(tools GLOBAL PROPERTY FANFOLD_TOOLS)
set_target_properties(${tools} PROPERTIES INSTALL_RPATH_USE_LINK_PATH ON)
install(TARGETS ${tools} DESTINATION bin)

foreach(tool IN LISTS tools)
  set(page ${PROJECT_BINARY_DIR}/share/man/man1/${tool}.1)
  add_custom_command(
    OUTPUT ${page}
    COMMAND Python3::Interpreter ${CMAKE_CURRENT_LIST_DIR}/manpage.py ${page}
            ${FANFOLD_RUNNABLE}/${tool} ${tools}
    DEPENDS ${tool} ${CMAKE_CURRENT_LIST_DIR}/manpage.py)
  list(APPEND pages ${page})
endforeach()
file(MAKE_DIRECTORY ${PROJECT_BINARY_DIR}/share/man/man1)
add_custom_target(man-pages ALL DEPENDS ${pages})
add_dependencies(tools man-pages)

include(CMakePackageConfigHelpers)
set(package_dir ${PROJECT_BINARY_DIR}/share/cmake/Fanfold)
write_basic_package_version_file(${package_dir}/FanfoldConfigVersion.cmake
                                 COMPATIBILITY AnyNewerVersion ARCH_INDEPENDENT)
configure_file(${CMAKE_CURRENT_LIST_DIR}/FanfoldConfig.cmake ${package_dir} COPYONLY)

install(DIRECTORY ${PROJECT_BINARY_DIR}/share/ DESTINATION share)
install(DIRECTORY docs DESTINATION share/doc/fanfold)
install(FILES README.md CHANGELOG.md DESTINATION share/doc/fanfold)
install(FILES LICENSE DESTINATION share/doc/fanfold RENAME copyright)

set(CPACK_GENERATOR DEB TGZ)
set(CPACK_PACKAGE_NAME fanfold)
set(CPACK_PACKAGE_CONTACT "The Fanfold contributors")
set(CPACK_PACKAGE_DESCRIPTION "From MACRO-11 source to a booted paper tape.")
set(CPACK_DEBIAN_FILE_NAME DEB-DEFAULT)
set(CPACK_DEBIAN_PACKAGE_SECTION devel)
if(NOT FANFOLD_STATIC)
  set(CPACK_DEBIAN_PACKAGE_SHLIBDEPS ON)
endif()
if(CMAKE_CROSSCOMPILING)
  set(CPACK_SYSTEM_NAME ${CMAKE_SYSTEM_NAME}-${CMAKE_SYSTEM_PROCESSOR})
endif()
set(CPACK_STRIP_FILES ON)
set(CPACK_SOURCE_GENERATOR "")
include(CPack)
