// Linking for the loader: program files and executable libraries.

#include "fanfold/Driver/Link.h"
#include "fanfold/Image/ProgramFile.h"
#include "fanfold/Link/Messages.h"
#include "fanfold/Support/Octal.h"

namespace fanfold {
namespace {

/// The label at the first even transfer address, a global one for choice.
std::string nameOfTransfer(llvm::ArrayRef<Module> modules) {
  for (const Module &module : modules) {
    const EndRecord &end = module.end;
    if (end.offset % 2 != 0)
      continue;
    for (const EsdEntry &entry : module.esd)
      if (entry.type == EsdType::LD && entry.id == end.segment &&
          entry.value == end.offset)
        return entry.name;
    for (const LocalSymbol &local : module.locals)
      if (local.segment == end.segment && local.value == end.offset)
        return local.name;
    return "(.END of " + module.name + ")";
  }
  return "";
}

Executable takeExecutable(const Layout &layout, const AuxiliaryHeader *header,
                          const LinkOptions &options) {
  Executable executable;
  const Global *chosen = findEntry(layout.gest, options.entrySymbol);
  std::string entry = chosen ? chosen->name.str() : options.entrySymbol;
  if (options.entryAddress)
    entry = octal(*options.entryAddress);
  for (const auto &copy : layout.copyFile)
    executable.modules.push_back(std::move(copy->module));
  if (header) {
    executable.header = *header;
    executable.header->entryIsChosen = !entry.empty();
    executable.header->entry =
        entry.empty() ? nameOfTransfer(executable.modules) : entry;
  }
  return executable;
}

/// Whether the program's modules alone could not be linked into it again.
bool reshapesProgram(const LinkSettings &settings) {
  const LinkOptions &link = settings.options;
  return !settings.overlays.empty() || !link.placement.as<FixedPlacement>() ||
         link.gcSections || !link.sectionAlignments.empty() ||
         !link.sectionExtents.empty() || !link.sectionRounds.empty();
}

} // namespace

Complaint checkRelocatable(const LinkSettings &settings) {
  const LinkOptions &link = settings.options;
  Anchor anchor = link.placement.anchor();
  if (anchor.base || anchor.top || link.stack || link.entryAddress ||
      !link.sectionStarts.empty())
    return "the loader chooses the addresses here, so leave out --base, --top, "
           "--stack and --section-start, and give --entry a name";
  if (reshapesProgram(settings))
    return "the loader places whole modules here, so leave out --overlay, "
           "--rom, --relocatable, --format=rel, --gc-sections and the "
           "--section options";
  if (!settings.symbolTable.empty() || link.fill != 0)
    return "the loader chooses the addresses here, so leave out --stb and "
           "--fill";
  return std::nullopt;
}

Complaint checkExecutable(const LinkSettings &settings,
                          const OutputFormat &format) {
  const std::string &option = settings.firstHeaderOption;
  if (!option.empty() && format.isExecutableLibrary())
    return option + " goes into a program's header, and an executable library "
                    "has none; give it when linking the program";
  if (!option.empty() && !format.has(OutputFormat::Modules))
    return option + " goes into a program's header; write a program file "
                    "(.prg), which ff-load makes into a tape";
  if (!option.empty() || format.isExecutableLibrary())
    return checkRelocatable(settings);
  return std::nullopt;
}

std::optional<Executable> linkExecutable(Environment &env, LinkInputs inputs,
                                         const AuxiliaryHeader *header,
                                         const LinkSettings &settings) {
  bool imports = !header || !header->xlList.empty() || !header->unsat.empty();
  Linked linked = runPasses(env, std::move(inputs), settings,
                            imports ? Passes::OneWithImports : Passes::One);
  if (env.diags.hasErrors())
    return std::nullopt;
  return takeExecutable(linked.layout, header, settings.options);
}

void writeExecutableFile(Environment &env, LinkInputs inputs,
                         const LinkSettings &settings,
                         const OutputSettings &output) {
  for (const std::string &library : settings.header.xlList)
    env.files.protect(library);
  const AuxiliaryHeader *header =
      output.format().isExecutableLibrary() ? nullptr : &settings.header;
  if (header && settings.firstHeaderOption.empty()) {
    Linked linked = runPasses(env, std::move(inputs), settings, Passes::Both);
    if (env.diags.hasErrors())
      return;
    env.files.write(output.path,
                    reshapesProgram(settings)
                        ? writeProgramFile(*linked.image)
                        : writeExecutable(takeExecutable(linked.layout, header,
                                                         settings.options),
                                          &*linked.image));
  } else if (std::optional<Executable> executable =
                 linkExecutable(env, std::move(inputs), header, settings)) {
    env.files.write(output.path, writeExecutable(*executable));
  }
}

} // namespace fanfold
