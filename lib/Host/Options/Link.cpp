// The linker's options, and their help.

#include "fanfold/Driver/Link.h"
#include "fanfold/Host/Options.h"
#include "fanfold/Support/Octal.h"
#include "fanfold/Tape/Report.h"

#include "llvm/ADT/StringExtras.h"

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

void addLayoutOptions(CommandLine &options, LinkOptions &link) {
  auto addAddress = [&](StringRef name, std::optional<Word> &target,
                        StringRef help) {
    options.option(name, "ADDR", help,
                   [&link, &target](StringRef value) -> Complaint {
                     target = 0;
                     if (link.base && link.top)
                       return "--base and --top both set the IPLA; give one";
                     return parseEvenAddress(value, *target);
                   });
  };
  addAddress("base", link.base,
             "the initial program load address (IPLA); 1000 by default");
  addAddress("top", link.top,
             "choose the IPLA so that ADDR is the first free address");
  addAddress("stack", link.stack,
             "the stack pointer in a SAV or program file; the IPLA by default");
  options.option("entry", "SYMBOL|ADDR", "start here, whatever .END says",
                 [&link](StringRef value) -> Complaint {
                   link.entryAddress.reset();
                   link.entrySymbol.clear();
                   if (value.empty() || llvm::isDigit(value[0]))
                     return CommandLine::parseWord(value,
                                                   link.entryAddress.emplace());
                   link.entrySymbol = value;
                   return std::nullopt;
                 });
  options.option("section-start", "NAME=ADDR",
                 "move a section to ADDR; later sections follow it",
                 [&link](StringRef value) -> Complaint {
                   if (!value.contains('='))
                     return "expected NAME=ADDR, such as DATA=20000";
                   auto [name, address] = value.rsplit('=');
                   return parseEvenAddress(address,
                                           link.sectionStarts[name.str()]);
                 });
}

Complaint parseRange(StringRef text, std::optional<AddressRange> &range) {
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
  options.option(
      "overlay", {"REGION=FILE,...", OptionValue::Kind::PathsAfterEquals},
      "make these files one segment, which shares the region with others",
      [&settings](StringRef text) {
        return addOverlay(text, settings.overlays);
      });
  options.option("rom", "FIRST-LAST", "put read-only sections in this ROM",
                 [&settings](StringRef text) {
                   return settings.onRomFile && text.contains('=')
                              ? settings.onRomFile(text)
                              : parseRange(text, settings.options.rom);
                 });
  options.option(
      "ram", "FIRST-LAST",
      "put the others here, set up by start-up code in the ROM",
      [&link](StringRef text) { return parseRange(text, link.ram); });
  options.option("relocatable", "",
                 "make a tape that runs wherever the switches load it",
                 [&link](StringRef) {
                   link.relocator = Relocator::Program;
                   return Complaint();
                 });
  options.flag("gc-sections", link.gcSections,
               "drop each module's part of a section that nothing reaches");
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
               "in a SAV image, keep text at 360-377 in place of the bitmap");
  options.group("Maps");
  options.text("map", outputValue(), settings.map,
               "write the load map; a name that ends in .svg draws it");
  options.text("map-json", outputValue(), settings.mapJson,
               "write the load map as JSON");
  options.flag("explain", settings.explain,
               "narrate pass 1 and pass 2 on standard output");
  options.text("copy-file", outputValue(), settings.copyFile,
               "save the modules that pass 1 hands to pass 2, as decks");
  options.group("Faulty input");
  options.flag("allow-undefined", link.allowUndefined,
               "take an undefined global as 0, with a warning");
  options.flag("allow-multiple-definition", link.allowMultipleDefinition,
               "keep the first definition of a global, with a warning");
  options.option("ignore-checksums", "",
                 "accept object records with bad checksums, as DEC's LINK does",
                 [&link](StringRef) {
                   link.checksums = Checksums::Ignored;
                   return Complaint();
                 });
  addHeaderOptions(options, settings);
  options.warnings(linkWarningNames());
  options.warnings({loaderWarning});
}

} // namespace fanfold
