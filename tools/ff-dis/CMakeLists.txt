fanfold_tool(ff-dis USES HostSimulate DriverRecoverRun)
