// The linker's options, and their help.

#include "fanfold/Driver/Link.h"
#include "fanfold/Host/Options.h"
#include "fanfold/Support/Octal.h"
#include "fanfold/Tape/Report.h"

#include "llvm/ADT/StringExtras.h"
#include "llvm/Support/MathExtras.h"

namespace fanfold {
namespace {

using llvm::StringRef;

Complaint parseEvenAddress(StringRef text, Word &address) {
  if (Complaint complaint = CommandLine::parseWord(text, address))
    return complaint;
  if (address % 2 != 0)
    return "expected an even address, such as " + octal(address - 1, 1);
  return std::nullopt;
}

constexpr StringRef romExcludesAnchor =
    "--rom and --ram place the program; leave out --base and --top";
constexpr StringRef romExcludesMoving =
    "a program in ROM cannot be relocatable";

Complaint setAnchor(StringRef text, bool isTop, Placement &placement) {
  if (placement.as<RomPlacement>())
    return romExcludesAnchor.str();
  Word address = 0;
  if (Complaint complaint = parseEvenAddress(text, address))
    return complaint;
  if (isTop ? placement.anchor().base : placement.anchor().top)
    return "--base and --top both set the IPLA; give one";
  Anchor anchor = isTop ? Anchor{.top = address} : Anchor{.base = address};
  if (placement.isMovable())
    placement = RelocatablePlacement{anchor};
  else
    placement = FixedPlacement{anchor};
  return std::nullopt;
}

Complaint parseBoundary(StringRef text, Word &boundary) {
  if (Complaint complaint = CommandLine::parseWord(text, boundary))
    return complaint;
  if (!llvm::isPowerOf2_32(boundary))
    return "expected a power of two in octal, such as 400";
  return std::nullopt;
}

void addSectionOptions(CommandLine &options, LinkOptions &link) {
  auto add = [&](StringRef name, const char *form, SectionValues &values,
                 Complaint (*parse)(StringRef, Word &), StringRef help) {
    options.option(
        name, form, help, [&values, form, parse](StringRef text) -> Complaint {
          if (!text.contains('='))
            return "expected " + std::string(form) + ", such as DATA=20000";
          auto [section, value] = text.rsplit('=');
          return parse(value, values[section.str()]);
        });
  };
  add("section-start", "NAME=ADDR", link.sectionStarts, parseEvenAddress,
      "move a section to ADDR; later sections follow it");
  add("section-align", "NAME=N", link.sectionAlignments, parseBoundary,
      "start a section at a multiple of N");
  add("section-extend", "NAME=SIZE", link.sectionExtents, parseEvenAddress,
      "make a section at least SIZE bytes long");
  add("section-round", "NAME=N", link.sectionRounds, parseBoundary,
      "grow it until the root ends at a multiple of N");
  options.option("fill", "WORD",
                 "the value of unloaded words in a SAV or raw file",
                 [&link](StringRef text) {
                   return CommandLine::parseWord(text, link.fill);
                 });
}

void addLayoutOptions(CommandLine &options, LinkOptions &link) {
  options.option("base", "ADDR",
                 "where the program begins (the IPLA); 1000 by default",
                 [&link](StringRef text) {
                   return setAnchor(text, /*isTop=*/false, link.placement);
                 });
  options.option("top", "ADDR", "make ADDR the first free address instead",
                 [&link](StringRef text) {
                   return setAnchor(text, /*isTop=*/true, link.placement);
                 });
  options.option("stack", "ADDR",
                 "the stack pointer of a SAV; the IPLA by default",
                 [&link](StringRef text) {
                   return parseEvenAddress(text, link.stack.emplace());
                 });
  options.option("entry", "LABEL|ADDR", "start here, whatever .END says",
                 [&link](StringRef value) -> Complaint {
                   link.entryAddress.reset();
                   link.entrySymbol.clear();
                   if (value.empty() || llvm::isDigit(value[0]))
                     return CommandLine::parseWord(value,
                                                   link.entryAddress.emplace());
                   link.entrySymbol = value;
                   return std::nullopt;
                 });
  options.texts("undefined", "SYMBOL", link.undefined,
                "take this global from a library, needed or not");
  addSectionOptions(options, link);
}

Complaint parseRange(StringRef text, AddressRange &range) {
  auto [firstText, lastText] = text.split('-');
  Word first = 0;
  Word last = 0;
  if (lastText.empty() || CommandLine::parseWord(firstText, first) ||
      CommandLine::parseWord(lastText, last) || last < first)
    return "expected FIRST-LAST in octal, such as 173000-173777";
  if (first % 2 != 0)
    return "expected an even first address, such as " + octal(first - 1, 1);
  // The last address may be that of the last word, or of the last byte.
  range = {first, (last | 1U) + 1 - first};
  return std::nullopt;
}

Complaint setRomOrRam(StringRef text, bool isRom, Placement &placement) {
  if (placement.isMovable())
    return romExcludesMoving.str();
  if (placement.isDefault())
    placement = RomPlacement{};
  auto *ranges = std::get_if<RomPlacement>(&placement);
  if (!ranges)
    return romExcludesAnchor.str();
  return parseRange(text, isRom ? ranges->rom : ranges->ram.emplace());
}

Complaint addOverlay(StringRef text, std::vector<OverlayFiles> &overlays) {
  constexpr std::size_t maxSegments = 1023;
  auto [region, list] = text.split('=');
  OverlayFiles overlay;
  for (StringRef path : llvm::split(list, ','))
    overlay.paths.emplace_back(path);
  if (region.getAsInteger(10, overlay.region) || overlay.region == 0 ||
      llvm::is_contained(overlay.paths, ""))
    return "expected a region from 1 and its segment's files, such as "
           "1=edit.o11,find.o11";
  if (overlays.size() == maxSegments)
    return "expected at most " + std::to_string(maxSegments) + " segments";
  overlays.insert(std::ranges::upper_bound(overlays, overlay.region, {},
                                           &OverlayFiles::region),
                  std::move(overlay));
  return std::nullopt;
}

void addShapeOptions(CommandLine &options, LinkSettings &settings) {
  LinkOptions &link = settings.options;
  options.option("overlay",
                 {"REGION=FILE,...", OptionValue::Kind::PathsAfterEquals},
                 "make the files an overlay segment of the region",
                 [&settings](StringRef text) {
                   return addOverlay(text, settings.overlays);
                 });
  options.option("rom", "FIRST-LAST", "put read-only sections in this ROM",
                 [&settings](StringRef text) {
                   return settings.onRomFile && text.contains('=')
                              ? settings.onRomFile(text)
                              : setRomOrRam(text, true,
                                            settings.options.placement);
                 });
  options.option("ram", "FIRST-LAST",
                 "put the others here, set up from the ROM",
                 [&link](StringRef text) {
                   return setRomOrRam(text, false, link.placement);
                 });
  options.option(
      "relocatable", "", "make a tape that runs wherever the switches load it",
      [&link](StringRef) -> Complaint {
        if (link.placement.as<RomPlacement>())
          return romExcludesMoving.str();
        link.placement = RelocatablePlacement{link.placement.anchor()};
        return std::nullopt;
      });
  options.flag("gc-sections", link.gcSections,
               "drop the parts of sections that nothing reaches");
  options.texts("keep", "SECTION|SYMBOL", link.keep, "but keep this");
}

Complaint addCapability(StringRef name, AuxiliaryHeader &header) {
  if (name.equals_insensitive("io"))
    header.io = true;
  else if (name.equals_insensitive("privileged"))
    header.privileged = true;
  else
    return CommandLine::expectedOneOf({"io", "privileged"});
  return std::nullopt;
}

Complaint parseSize(StringRef text, Word &size) {
  std::uint64_t bytes = 0;
  Complaint complaint = CommandLine::parseCount(text, 0, UINT16_MAX, bytes);
  size = static_cast<Word>(bytes);
  return complaint;
}

void addHeaderOptions(CommandLine &options, LinkSettings &settings) {
  AuxiliaryHeader &header = settings.header;
  auto add = [&](StringRef name, OptionValue takes, StringRef help,
                 const CommandLine::Handler &handler) {
    options.option(
        name, takes, help, [&settings, name, handler](StringRef value) {
          if (settings.firstHeaderOption.empty())
            settings.firstHeaderOption = "--" + name.str();
          return value.empty() ? "the value is empty" : handler(value);
        });
  };
  options.group("Binding at load time");
  add("xl", pathValue(), "seek open references in this executable library",
      [&header](StringRef name) {
        header.xlList.emplace_back(name);
        return Complaint();
      });
  add("unsat", "SYMBOL", "bind what no library exports to this procedure",
      [&header](StringRef name) {
        header.unsat = name;
        return Complaint();
      });
  add("capability", "NAME", "io maps the I/O page; privileged is kernel mode",
      [&header](StringRef name) { return addCapability(name, header); });
  add("max-stack", "BYTES", "the size of the stack (default 2048)",
      [&header](StringRef text) { return parseSize(text, header.maxStack); });
  add("max-heap", "BYTES", "the size of the heap (default 2048)",
      [&header](StringRef text) { return parseSize(text, header.maxHeap); });
}

} // namespace

void addLinkOptions(CommandLine &options, LinkSettings &settings) {
  LinkOptions &link = settings.options;
  options.group("Layout");
  addLayoutOptions(options, link);
  addShapeOptions(options, settings);
  options.flag("no-bitmap", settings.noBitmap,
               "keep text at 360-377 in place of a SAV's bitmap");
  options.group("Maps");
  options.text("map", outputValue(), settings.map,
               "write the load map; a name with .svg draws it");
  options.text("map-json", outputValue(), settings.mapJson,
               "write the load map as JSON");
  options.text("stb", outputValue(), settings.symbolTable,
               "write the globals as a symbol table (an object)");
  options.flag("explain", settings.explain,
               "narrate pass 1 and pass 2 on standard output");
  options.text("copy-file", outputValue(), settings.copyFile,
               "save the modules that pass 1 has taken, as decks");
  options.group("Faulty input");
  options.flag("allow-undefined", link.allowUndefined,
               "take an undefined global as 0, with a warning");
  options.flag("allow-multiple-definition", link.allowMultipleDefinition,
               "keep the first definition, with a warning");
  options.option("ignore-checksums", "",
                 "accept bad checksums in objects, as LINK does",
                 [&link](StringRef) {
                   link.checksums = Checksums::Ignored;
                   return Complaint();
                 });
  addHeaderOptions(options, settings);
  options.warnings(linkWarningNames());
  options.warnings({loaderWarning});
}

} // namespace fanfold
