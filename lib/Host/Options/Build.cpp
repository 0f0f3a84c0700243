// The options that `fanfold build` and `fanfold run` share.

#include "fanfold/Driver/Build.h"
#include "fanfold/Host/Options.h"
#include "fanfold/Image/AOut.h"
#include "fanfold/Object/Librarian.h"

#include "llvm/ADT/StringExtras.h"

namespace fanfold {

void addBuildOptions(CommandLine &options, BuildSettings &settings) {
  addModelOption(
      options, settings.model,
      "the machine, such as 11/20; instructions that it lacks are refused");
  options.count("memory", "KIB", settings.link.options.memoryKiB, minMemoryKiB,
                maxMemoryKiB, "the size of memory (default 56)");
  options.option("part", {"N=FILE,...", OptionValue::Kind::PathsAfterEquals},
                 "link these files alone, as part N of the tape (from 2)",
                 [&settings](llvm::StringRef text) -> Complaint {
                   const auto [number, list] = text.split('=');
                   const std::string next =
                       std::to_string(settings.parts.size() + 2);
                   if (number != next || list.empty())
                     return "expected the next part and its files, such as " +
                            next + "=patch.mac";
                   std::vector<std::string> &part =
                       settings.parts.emplace_back();
                   for (const llvm::StringRef path : llvm::split(list, ','))
                     part.push_back(path.str());
                   return std::nullopt;
                 });
  options.text("append", pathValue(), settings.appended,
               "put this data after the program, on its tape or in its image");
  options.abridge("ff-as",
                  [&] { addAssemblerOptions(options, settings.assembler); });
  options.abridge("ff-link", [&] { addLinkOptions(options, settings.link); });
  options.abridge("ff-load", [&] { addModeOption(options, settings.load); });
  options.warnings(
      {assumedFormatWarning, assumedAddressWarning, duplicateGlobalWarning});
}

} // namespace fanfold
