fanfold_tool(fanfold SOURCES Build.cpp Dap.cpp Lsp.cpp New.cpp Run.cpp Test.cpp TestOptions.cpp
             USES DriverTest HostRun HostEditor EditorDap EditorLsp)

file(GLOB project CONFIGURE_DEPENDS new/*)
foreach(file IN LISTS project)
  get_filename_component(name ${file} NAME)
  configure_file(${file} ${PROJECT_BINARY_DIR}/share/fanfold/new/${name} COPYONLY)
endforeach()
