fanfold_library(Firmware USES Image)

# firmware(FUNCTION SOURCE... [OPTION]...) defines firmware::FUNCTION(), which
# Firmware.h declares. Each source is a module; the options are ff-embed's.
file(GLOB_RECURSE sources CONFIGURE_DEPENDS *.mac)
function(firmware function)
  set(output ${CMAKE_CURRENT_BINARY_DIR}/${function}.cpp)
  add_custom_command(OUTPUT ${output}
                     COMMAND ff-embed --function ${function} -o ${output} ${ARGN}
                     WORKING_DIRECTORY ${CMAKE_CURRENT_SOURCE_DIR}
                     DEPENDS ff-embed ${sources})
  target_sources(FanfoldFirmware PRIVATE ${output})
endfunction()

firmware(absoluteLoader loader.mac --base 157476)
firmware(absoluteLoaderNoSwitches loader.mac --base 157476 -D NOSWR)
firmware(bootstrapMover mover.mac)
firmware(diskBootBlock disk.mac)
firmware(bootRom rom.mac loader.mac --base 165000)
firmware(supervisor supervisor.mac)
firmware(rt11Monitor monitor/monitor.mac)

# Under --debug-boot, the debugger shows these.
foreach(source loader.mac rom.mac console.mac)
  configure_file(${source} ${PROJECT_BINARY_DIR}/share/fanfold/firmware/${source} COPYONLY)
endforeach()
