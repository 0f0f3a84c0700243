fanfold_library(Host SOURCES *.cpp USES DriverInputs)
target_link_libraries(FanfoldHost PRIVATE Boost::program_options)
set_property(SOURCE Tool.cpp PROPERTY COMPILE_DEFINITIONS FANFOLD_VERSION="${PROJECT_VERSION}")
add_library(FanfoldStatic OBJECT Static/NoUserDatabase.cpp)

fanfold_part(HostModel SOURCES Options/Model.cpp USES Host ISA)
fanfold_part(HostAssemble SOURCES Options/Assemble.cpp USES HostModel DriverAssemble)
fanfold_part(HostConvert SOURCES Options/Convert.cpp USES Host DriverConvert)
fanfold_part(HostLink SOURCES Options/Link.cpp Options/Load.cpp USES HostConvert DriverLink)
fanfold_part(HostBuild SOURCES Options/Build.cpp USES HostAssemble HostLink DriverBuild)
fanfold_part(HostSerial SOURCES Serial/*.cpp USES HostConvert)
fanfold_part(HostEditor SOURCES Editor/EditorChannel.cpp USES Host Editor)
fanfold_part(HostSimulate SOURCES Options/Simulate.cpp Options/Debug.cpp Terminal/*.cpp
             USES HostModel HostLink DriverSimulate)
# libedit edits the debugger's lines.
target_link_libraries(FanfoldHostSimulate PRIVATE FanfoldEdit)
fanfold_part(HostRun SOURCES Project/*.cpp USES HostBuild HostSimulate)
