fanfold_tool(ff-link USES HostLink HostModel)
