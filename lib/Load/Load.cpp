// An import's value is the address of its entry in the transfer table, and only
// that entry holds the procedure's address. So a unit's code depends on where
// it is placed, and never on who calls it or whom it calls.
#include "fanfold/Load/Load.h"

#include "Map.h"
#include "Supervisor.h"

#include "fanfold/Link/Messages.h"
#include "fanfold/Support/Octal.h"

#include "llvm/ADT/STLExtras.h"
#include "llvm/ADT/ScopeExit.h"

namespace fanfold {
namespace {

/// Empty for the label after .END, which need not be global.
std::string entrySymbol(const AuxiliaryHeader &header,
                        const std::string &wanted) {
  if (!wanted.empty() && !llvm::is_contained(spellingsOf(wanted), header.entry))
    return wanted;
  return header.entryIsChosen ? header.entry : "";
}

void finishPassOne(Units &units, llvm::ArrayRef<Binding> bindings,
                   const PageLayout &layout, Diagnostics &diags) {
  for (auto [index, binding] : llvm::enumerate(bindings))
    binding.importer->resolver.defineConstant(
        binding.import->name, layout.table.begin + tableOffset(index));
  for (Unit &unit : units) {
    for (Section *section : unit.layout.sectionsOf(rootSegment))
      section->address = layout.sections.at(section);
    placeGlobals(unit.layout, unit.options, diags);
    unit.resolver.reportMissing();
    // For .LIMIT, whose second word is where the heap begins.
    unit.layout.ipla = layout.code.begin;
    unit.layout.firstFree = layout.heap.begin;
  }
}

/// Imports are left out of the symbols, so that a name means the procedure.
void merge(Image &whole, Image part, const Unit &unit) {
  llvm::append_range(whole.ranges, part.ranges);
  for (const ImageSection &section : part.sections)
    if (!section.absolute)
      whole.sections.push_back(section);
  for (ImageSymbol &symbol : part.symbols)
    if (!symbol.global || unit.layout.gest.findGlobal(symbol.name)->owner)
      whole.symbols.push_back(std::move(symbol));
  whole.lines.append(part.lines, [](auto &...) { return true; });
}

Image relocateUnits(const Units &units, Diagnostics &diags) {
  Image whole;
  for (const Unit &unit : units) {
    Image part = relocate(unit.layout, unit.options, diags);
    if (&unit == &units.front())
      whole.transfer = part.transfer;
    merge(whole, std::move(part), unit);
  }
  return whole;
}

void addTransferTable(Image &image, llvm::ArrayRef<Binding> bindings,
                      Extent table) {
  constexpr Word halt = 0;
  constexpr Word jumpAbsolute = 0137;
  auto address = static_cast<Word>(table.begin);
  ByteWriter out(image.ranges.emplace_back(ByteRange{address, {}}).bytes);
  out.word(halt);
  image.symbols.push_back({"exit@table", address, "", false, true});
  for (const Binding &binding : bindings) {
    out.word(jumpAbsolute);
    out.word(binding.procedure->value);
    image.symbols.push_back({binding.import->name.str() + "@table",
                             binding.import->value, "", false, true});
  }
}

void checkEntry(Word entry, const Unit &program, const PageLayout &layout,
                LoadMode mode, Diagnostics &diags) {
  bool isMapped = layout.code.contains(entry) || layout.data.contains(entry);
  if (entry % 2 != 0)
    diags.error(inFile(program.name),
                "the program has no entry point; name one after .END, or with "
                "--entry");
  else if (mode == LoadMode::Native && !isMapped)
    diags.error(inFile(program.name),
                "the entry point " + octal(entry) +
                    " is outside the program's sections; name a label");
}

} // namespace

std::optional<Image> load(Executable program, std::vector<Executable> libraries,
                          const Image &supervisor, const LoadOptions &options,
                          Diagnostics &diags) {
  // These were given when the files were linked.
  DiagnosticOptions usual = diags.options;
  auto restore = llvm::make_scope_exit([&] { diags.options = usual; });
  for (llvm::StringRef name :
       {warning::multipleDefinition, warning::sectionAttributes})
    diags.options.disabledWarnings.emplace(name);

  const AuxiliaryHeader header = *program.header;
  Units units;
  units.emplace_back(std::move(program), diags);
  for (Executable &library : libraries)
    units.emplace_back(std::move(library), diags);
  units.front().options.entrySymbol = entrySymbol(header, options.entry);

  std::vector<Binding> bindings = bind(units, header, options.runtime, diags);
  units.front().resolver.chooseEntry();
  if (options.model)
    for (const Unit &unit : units)
      checkInstructions(unit.layout, *options.model, diags);
  if (diags.hasErrors())
    return std::nullopt;
  LayoutNeeds needs{supervisorSize(supervisor, options.mode),
                    tableOffset(bindings.size())};
  std::optional<PageLayout> layout =
      layOut(units, needs, header, options, diags);
  if (!layout)
    return std::nullopt;

  // Addresses are final from here on.
  finishPassOne(units, bindings, *layout, diags);
  if (diags.hasErrors())
    return std::nullopt;
  Image image = relocateUnits(units, diags);
  Word entry = image.transfer;
  checkEntry(entry, units.front(), *layout, options.mode, diags);
  addTransferTable(image, bindings, layout->table);
  if (std::uint32_t shortfall =
          addSupervisor(image, supervisor, *layout, header, options.mode))
    diags.error(inFile(units.front().name),
                "the layout does not fit: the copy of the data's initial "
                "values needs " +
                    plural(shortfall, "more byte") +
                    "; make code and constants read-only with .PSECT NAME,RO, "
                    "which needs no copy");
  if (diags.hasErrors())
    return std::nullopt;
  if (options.map)
    printLoadMap({units, bindings, *layout, header, options.mode, entry},
                 *options.map);
  return image;
}

} // namespace fanfold
