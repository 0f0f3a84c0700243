// Directives that shape the listing. Without one they are only checked.

#include "Dec/DecAssembly.h"

namespace fanfold::assembler {
namespace {

struct Option {
  std::string_view name;
  ListOption option;
};

constexpr auto listOptions = std::to_array<Option>({
    {"BEX", ListOption::BinaryExtension},
    {"BIN", ListOption::Binary},
    {"CND", ListOption::Conditionals},
    {"COM", ListOption::Comments},
    {"HEX", ListOption::Hexadecimal},
    {"LD", ListOption::ListDirectives},
    {"LOC", ListOption::Location},
    {"MC", ListOption::MacroCalls},
    {"MD", ListOption::MacroDefinitions},
    {"ME", ListOption::Expansions},
    {"MEB", ListOption::ExpansionBinary},
    {"SEQ", ListOption::Sequence},
    {"SRC", ListOption::Source},
    {"SYM", ListOption::Symbols},
    {"TOC", ListOption::Contents},
    {"TTM", ListOption::Teletype},
});

template <bool On> void list(DecAssembly &as) {
  if (as.scanner.atEnd())
    as.listing.changeLevel(On ? 1 : -1);
  as.scanner.consume(',');
  as.reader.forEachName([&](const Name &name) {
    const Option *found = as.reader.findKeyword(
        llvm::ArrayRef(listOptions), name, "an argument of .LIST and .NLIST");
    if (found)
      as.listing.set(found->option, On);
  });
}

template <bool On> void crossReference(DecAssembly &as) {
  if (as.scanner.atEnd())
    as.listing.setCrossReferencing(On);
  as.reader.forEachName([&](const Name &name) {
    as.symbols.mention(name);
    as.listing.setCrossReferencing(as.names[name].name.spelling, On);
  });
}

void page(DecAssembly &as) {

  as.listing.hideLine();
  as.listing.startPage();
}

/// PAL-11 stops reading the tape and waits for the next; MACRO reads on.
void endTape(DecAssembly &as) {
  as.listing.startPage();
  if (!as.input.isExpanding() &&
      isPalSource(as.sources[as.input.line().place.file].name))
    as.input.skipRestOfFile();
}

void subtitle(DecAssembly &as) {
  as.listing.setSubtitle(as.scanner.restOfLine().rtrim());
  as.reader.skipRestOfLine();
}

constexpr auto listingTable = std::to_array<Directive>({
    {".CROSS", "[SYMBOL,...]", "Resumes the cross reference.",
     crossReference<true>},
    {".EOT", "", "Ends a source tape, and a page of the listing.", endTape},
    {".LIST", "[PART,...]", "Shows the listing, or parts such as ME and MEB.",
     list<true>},
    {".NLIST", "[PART,...]", "Hides the listing, or parts such as BEX and CND.",
     list<false>},
    {".NOCROSS", "[SYMBOL,...]", "Suspends the cross reference.",
     crossReference<false>},
    {".PAGE", "", "Starts a page of the listing.", page},
    {".SBTTL", "TEXT", "Gives the listing a subtitle and a line of contents.",
     subtitle},
});

} // namespace

llvm::ArrayRef<Directive> listingDirectives() { return listingTable; }

} // namespace fanfold::assembler
