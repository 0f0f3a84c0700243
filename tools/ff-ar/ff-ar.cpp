// The librarian's command line.

#include "fanfold/Driver/Librarian.h"
#include "fanfold/Host/Tool.h"
#include "fanfold/Object/Librarian.h"

using namespace fanfold;

namespace {

constexpr ToolHelp help{
    "ff-ar", "COMMAND [OPTIONS] LIBRARY [FILE|MEMBER]...",
    "Make and change libraries of object modules or of macros.\n"
    "An object library is in Fanfold's format (.a11), which keeps long names "
    "and\n"
    "source lines, or with the extension .obj in RT-11's, for DEC's LINK. "
    "Source\n"
    "files make a macro library in RT-11's format. RSX libraries and the\n"
    "archives of ar are read too.\n"
    "A member is named by its module or macro, by the file it came from, or "
    "by\n"
    "one of its globals.",
    "ff-ar create util.a11 print.o11 input.o11\n"
    "ff-ar create stack.mlb stack.mac\n"
    "ff-ar list FORLIB.OBJ"};

constexpr ToolHelp createHelp{
    "ff-ar create", "[OPTIONS] LIBRARY [FILE]...",
    "Make a new library from objects, sources of macros or other libraries.",
    "ff-ar create --format=rt11 UTIL.OBJ print.obj input.obj"};
constexpr ToolHelp addHelp{
    "ff-ar add", "[OPTIONS] LIBRARY FILE...",
    "Add modules or macros to a library, in place of their earlier versions.",
    "ff-ar add util.a11 print.o11"};
constexpr ToolHelp deleteHelp{"ff-ar delete", "[OPTIONS] LIBRARY MEMBER...",
                              "Remove members from a library.",
                              "ff-ar delete util.a11 PRINT"};
constexpr ToolHelp listHelp{"ff-ar list", "[OPTIONS] LIBRARY [MEMBER]...",
                            "Show the members of a library and their globals.",
                            "ff-ar list util.a11"};
constexpr ToolHelp extractHelp{
    "ff-ar extract", "[OPTIONS] LIBRARY [MEMBER]...",
    "Copy members, or all of them, to files in the current folder.",
    "ff-ar extract util.a11 PRINT\n"
    "ff-ar extract -o - SYSMAC.SML .PRINT"};

using Step = void (*)(Environment &, const LibrarianSettings &);

/// `required` says what must follow the library, if anything must.
int run(Tool &tool, LibrarianSettings &settings, Step step,
        llvm::StringRef required = "") {
  tool.options.choice<ObjectFormat>(
      "format", "deck|rt11", settings.format,
      {{"deck", ObjectFormat::Deck}, {"rt11", ObjectFormat::RT11}},
      "the format to write an object library in, or to convert its members to");
  tool.options.flag("ignore-checksums", settings.ignoreChecksums,
                    "accept object records with bad checksums");
  tool.options.warnings(
      {duplicateGlobalWarning, droppedAssertionWarning, ignoredFormatWarning});
  if (std::optional<int> status = tool.parse())
    return *status;
  if (tool.operands.empty())
    return tool.usageError("no library is named");
  settings.library = tool.operands.front();
  settings.operands.assign(tool.operands.begin() + 1, tool.operands.end());
  if (!required.empty() && settings.operands.empty())
    return tool.usageError("name the " + required + " after the library");
  step(tool.env, settings);
  return tool.finish();
}

int create(int argc, char **argv) {
  Tool tool(createHelp, argc, argv);
  LibrarianSettings settings;
  addForceOption(tool.options, tool.files,
                 "replace a library that has other members");
  return run(tool, settings, createLibrary);
}

int add(int argc, char **argv) {
  Tool tool(addHelp, argc, argv);
  LibrarianSettings settings;
  return run(tool, settings, addToLibrary, "files to add");
}

int deleteMembers(int argc, char **argv) {
  Tool tool(deleteHelp, argc, argv);
  LibrarianSettings settings;
  return run(tool, settings, deleteFromLibrary, "members to delete");
}

int list(int argc, char **argv) {
  Tool tool(listHelp, argc, argv);
  LibrarianSettings settings;
  return run(tool, settings, listLibrary);
}

int extract(int argc, char **argv) {
  Tool tool(extractHelp, argc, argv);
  LibrarianSettings settings;
  tool.options.text("output,o", pathValue(), settings.output,
                    "write the members one after another to FILE instead");
  addForceOption(tool.options, tool.files, "replace files that differ");
  return run(tool, settings, extractFromLibrary);
}

} // namespace

int main(int argc, char **argv) {
  return runSubcommand(help,
                       {{"create", "make a new library", create},
                        {"add", "add or replace members", add},
                        {"delete", "remove members", deleteMembers},
                        {"list", "show the members and their globals", list},
                        {"extract", "copy members to files", extract}},
                       argc, argv);
}
