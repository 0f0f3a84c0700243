// Every number printed here is one that a pass has just worked out.
#include "fanfold/Link/Explain.h"

#include "fanfold/Link/Messages.h"
#include "fanfold/Support/Octal.h"

#include "llvm/Support/Format.h"
#include "llvm/Support/raw_ostream.h"

namespace fanfold {
namespace {

llvm::FormattedString column(llvm::StringRef name) {
  return llvm::left_justify(displayName(name), 6);
}

class Explainer final : public LinkObserver {
public:
  explicit Explainer(llvm::raw_ostream &out) : out(out) {}

  void moduleCopied(const CopiedModule &copy) override {
    if (!std::exchange(started, true))
      out << "All numbers are octal. A part is one module's share of a "
             "section.\n\n"
             "Pass 1: read each ESD, and keep the module in the copy file\n";
    out << "  Module " << copy.module.name << " from " << copy.file;
    if (!copy.loadedFor.empty())
      out << ", loaded for " << copy.loadedFor;
    out << '\n';
    for (const EsdEntry &entry : copy.module.esd) {
      out << "    " << nameOf(entry.type) << ' ' << column(entry.name);
      if (entry.type == EsdType::LD && entry.id == absoluteId)
        out << " constant " << octal(entry.value);
      else if (entry.type == EsdType::LD)
        out << " at " << octal(entry.value) << " in ID " << octal(entry.id, 1);
      else
        out << " ID " << octal(entry.id, 1);
      if (entry.type == EsdType::SD)
        out << ", length " << octal(entry.value);
      out << '\n';
    }
  }

  void sectionsAllocated(const Layout &layout) override {
    out << "\nPass 1: allocate the sections from IPLA = " << octal(layout.ipla)
        << '\n';
    for (const auto &section : layout.gest.sections)
      if (section->attributes.relocatable)
        out << "  " << column(section->name) << " at "
            << octal(section->address) << ", length " << octal(section->size)
            << (section->segment == rootSegment
                    ? ""
                    : ", in overlay segment " + octal(section->segment, 1))
            << '\n';
    out << "  The first free address is " << octal(layout.firstFree)
        << "\n\nPass 1: enter each SD and LD in the GEST\n";
  }

  void entryPlaced(const CopiedModule &copy, const EsdEntry &entry,
                   Word address) override {
    if (std::exchange(current, &copy) != &copy)
      out << "  Module " << copy.module.name << '\n';
    out << "    GEST " << nameOf(entry.type) << ' ' << column(entry.name)
        << " = " << octal(address);
    const Section *section = copy.slots[entry.id].section;
    if (entry.type == EsdType::LD && section)
      out << "  (part at " << octal(copy.addressOf(entry.id)) << " + "
          << octal(entry.value) << ')';
    else if (section && section->attributes.relocatable)
      out << "  (section at " << octal(section->address) << " + "
          << octal(copy.slots[entry.id].offset) << ')';
    out << '\n';
  }

  void passTwoStarted() override {
    out << "\nPass 2: for each module of the copy file, build the LESA, load "
           "TXT, apply RLD\n";
  }

  void lesaBuilt(const CopiedModule &copy, llvm::ArrayRef<Word> lesa) override {
    index.emplace(copy.module);
    out << "  Module " << copy.module.name << '\n';
    for (EsdId id = 1; id < lesa.size(); ++id)
      out << "    LESA[" << octal(id, 1) << "] = " << octal(lesa[id]) << "  "
          << nameOf((*index)[id].type) << ' ' << displayName((*index)[id].name)
          << '\n';
  }

  void textLoaded(const TxtRecord &txt, Word address) override {
    out << "    TXT length " << octal(txt.bytes.size()) << " at LESA["
        << octal(txt.segment, 1) << "] + " << octal(txt.offset) << " = "
        << octal(address) << '\n';
  }

  void relocated(const RldEntry &entry, Word address, Word before,
                 Word after) override {
    unsigned digits = entry.width() == 1 ? 3 : 6;
    out << "      RLD at " << octal(address) << ": " << octal(before, digits)
        << " -> " << octal(after, digits) << "  " << index->describe(entry);
    if (entry.kind == RldEntry::Kind::Simple && entry.id != absoluteId) {
      out << " = LESA[" << octal(entry.id, 1) << "] + " << octal(entry.addend);
      if (entry.pcRelative)
        out << " - " << octal(static_cast<Word>(address + 2));
    }
    out << '\n';
  }

  void exaddrChosen(const CopiedModule *copy, Word exaddr) override {
    out << "  EXADDR = " << octal(exaddr);
    if (copy)
      out << ", from the END record of module " << copy->module.name << '\n';
    else
      out << (exaddr == noTransfer ? ", which means no start\n"
                                   : ", from --entry or by default\n");
  }

private:
  llvm::raw_ostream &out;
  bool started = false;
  const CopiedModule *current = nullptr;
  std::optional<EsdIndex> index;
};

} // namespace

std::unique_ptr<LinkObserver> createExplainer(llvm::raw_ostream &out) {
  return std::make_unique<Explainer>(out);
}

} // namespace fanfold
