// The command line of `fanfold build`.
#pragma once

#include "fanfold/Driver/Build.h"
#include "fanfold/Host/CommandLine.h"

namespace fanfold {

struct BuildCommand {
  void addOptions(CommandLine &options);

  BuildSettings building;
  OutputSettings output;
  std::string depfile;
};

} // namespace fanfold
