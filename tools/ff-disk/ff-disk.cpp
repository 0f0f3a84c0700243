// The command line of ff-disk.

#include "fanfold/Driver/Disk.h"
#include "fanfold/Host/Tool.h"
#include "fanfold/Volume/Directory.h"

using namespace fanfold;

namespace {

constexpr ToolHelp help{
    "ff-disk", "COMMAND [OPTIONS] IMAGE [FILE|NAME]...",
    R"(Make, read and change images of RT-11's and XXDP's disks.
They suit SIMH and drive emulators. A name has up to six letters or digits and a
type of three; in a NAME, * stands for any characters and % for one. A command
that fails or is killed leaves the image as it was.)",
    R"(ff-disk create --device rx01 work.dsk hello.sav
ff-disk list work.dsk
ff-disk get --text system.dsk '*.MAC')"};

constexpr ToolHelp createHelp{
    "ff-disk create", "--device DEVICE [OPTIONS] IMAGE [FILE]...",
    "Make a new volume, and store files on it.",
    "ff-disk create --device rk05 work.dsk hello.sav"};
constexpr ToolHelp listHelp{"ff-disk list", "[OPTIONS] IMAGE [NAME]...",
                            "Show the files of a volume, and its free space.",
                            "ff-disk list work.dsk '*.SAV'"};
constexpr ToolHelp putHelp{
    "ff-disk put", "[OPTIONS] IMAGE FILE...",
    "Store files on a volume, in place of any with the same names.",
    "ff-disk put --text --as PRIMES.MAC work.dsk prime-numbers.mac"};
constexpr ToolHelp getHelp{"ff-disk get", "[OPTIONS] IMAGE NAME...",
                           "Copy files from a volume to the current folder.",
                           "ff-disk get --text -o - work.dsk PRIMES.LST"};
constexpr ToolHelp deleteHelp{"ff-disk delete", "[OPTIONS] IMAGE NAME...",
                              "Remove files from a volume.",
                              "ff-disk delete work.dsk '*.BAK'"};
constexpr ToolHelp squeezeHelp{
    "ff-disk squeeze", "[OPTIONS] IMAGE",
    "Move the files of a volume together, so that its free space is one piece.",
    "ff-disk squeeze work.dsk"};

void addStoringOptions(CommandLine &options, DiskSettings &settings) {
  options.text("as", "NAME.TYP", settings.name,
               "store the one FILE under this name");
  options.flag("text", settings.text,
               "end every line with CR LF, as RT-11 and XXDP do");
  options.option("date", "YYYY-MM-DD", "the files' date (default: none)",
                 [&settings](llvm::StringRef text) -> Complaint {
                   settings.date = text;
                   if (parseRt11Date(text))
                     return std::nullopt;
                   return "expected a date from 1972-01-01 to 2099-12-31";
                 });
  options.warnings({lineEndsWarning});
}

void addPartitionOption(
    CommandLine &options, DiskSettings &settings,
    llvm::StringRef help =
        "the partition of a large RT-11 disk (default: the first)") {
  options.count("partition", "N", settings.partition, 0, 255, help);
}

/// Returns a status if the run is over. `required` says what must follow the
/// image, if anything must.
std::optional<int> parse(Tool &tool, DiskSettings &settings,
                         llvm::StringRef required = "") {
  if (std::optional<int> status = tool.parse())
    return status;
  if (tool.operands.empty())
    return tool.usageError("no image is named");
  settings.image = tool.operands.front();
  settings.operands.assign(tool.operands.begin() + 1, tool.operands.end());
  if (!required.empty() && settings.operands.empty())
    return tool.usageError("name the " + required + " after the image");
  if (!settings.name.empty() && settings.operands.size() != 1)
    return tool.usageError("--as goes with just one file");
  return std::nullopt;
}

int create(int argc, char **argv) {
  Tool tool(createHelp, argc, argv);
  DiskSettings settings;
  std::vector<std::pair<llvm::StringRef, const Medium *>> devices;
  for (const Medium &medium : media())
    devices.emplace_back(medium.name, &medium);
  tool.options.choice("device", "DEVICE", settings.medium, devices,
                      "rk05, rl01, rl02, rx01, rx02, rx50 or tu58");
  tool.options.choice<FileSystem>(
      "system", "rt11|xxdp", settings.system,
      {{"rt11", FileSystem::Rt11}, {"xxdp", FileSystem::Xxdp}},
      "the file system (default rt11)");
  addForceOption(tool.options, tool.files);
  tool.options.count(
      "segments", "N", settings.segments, 1, maxDirectorySegments,
      "the size of RT-11's directory, at about 70 files a segment");
  addStoringOptions(tool.options, settings);
  if (std::optional<int> status = parse(tool, settings))
    return *status;
  if (!settings.medium)
    return tool.usageError("name the kind of disk with --device: rk05, rl01, "
                           "rl02, rx01, rx02, rx50 or tu58");
  if (settings.segments && settings.system != FileSystem::Rt11)
    return tool.usageError("--segments is for RT-11's directory");
  createDisk(tool.env, settings);
  return tool.finish();
}

int list(int argc, char **argv) {
  Tool tool(listHelp, argc, argv);
  DiskSettings settings;
  addPartitionOption(tool.options, settings, "show only this partition");
  if (std::optional<int> status = parse(tool, settings))
    return *status;
  listDisk(tool.env, settings);
  return tool.finish();
}

int put(int argc, char **argv) {
  Tool tool(putHelp, argc, argv);
  DiskSettings settings;
  addStoringOptions(tool.options, settings);
  addPartitionOption(tool.options, settings);
  addForceOption(tool.options, tool.files, "replace protected files too");
  if (std::optional<int> status = parse(tool, settings, "files to store"))
    return *status;
  putOnDisk(tool.env, settings);
  return tool.finish();
}

int get(int argc, char **argv) {
  Tool tool(getHelp, argc, argv);
  DiskSettings settings;
  tool.options.text("output,o", pathValue("OUT"), settings.output,
                    "write the files one after another to OUT instead");
  tool.options.flag("text", settings.text,
                    "turn each CR LF into LF, and drop the zeros at the end");
  addPartitionOption(tool.options, settings, "look only in this partition");
  addForceOption(tool.options, tool.files, "replace files that differ");
  if (std::optional<int> status = parse(tool, settings, "files to copy"))
    return *status;
  getFromDisk(tool.env, settings);
  return tool.finish();
}

int deleteFiles(int argc, char **argv) {
  Tool tool(deleteHelp, argc, argv);
  DiskSettings settings;
  addPartitionOption(tool.options, settings);
  addForceOption(tool.options, tool.files, "delete protected files too");
  if (std::optional<int> status = parse(tool, settings, "files to delete"))
    return *status;
  deleteFromDisk(tool.env, settings);
  return tool.finish();
}

int squeeze(int argc, char **argv) {
  Tool tool(squeezeHelp, argc, argv);
  DiskSettings settings;
  addPartitionOption(tool.options, settings);
  if (std::optional<int> status = parse(tool, settings))
    return *status;
  if (!settings.operands.empty())
    return tool.usageError("this command takes only the image");
  squeezeDisk(tool.env, settings);
  return tool.finish();
}

} // namespace

int main(int argc, char **argv) {
  return runSubcommand(help,
                       {{"create", "make a new volume", create},
                        {"list", "show the files and the free space", list},
                        {"put", "add or replace files", put},
                        {"get", "copy files out", get},
                        {"delete", "remove files", deleteFiles},
                        {"squeeze", "join the free space", squeeze}},
                       argc, argv);
}
