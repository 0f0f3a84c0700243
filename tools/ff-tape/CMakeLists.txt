fanfold_tool(ff-tape SOURCES Convert.cpp Diff.cpp Inspect.cpp Loaders.cpp Send.cpp
             USES HostSerial DriverCompare)
