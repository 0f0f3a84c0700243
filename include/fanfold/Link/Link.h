// The direct linking loader. Pass 1 reads only ESDs and decides where
// everything goes; pass 2 loads TXT and applies RLD. Both follow DEC's RT-11
// LINK. lib/Link/Link.cpp lists their steps.
#pragma once

#include "fanfold/ISA/Model.h"
#include "fanfold/Link/Layout.h"
#include "fanfold/Object/ObjectLibrary.h"

#include <deque>
#include <functional>
#include <map>
#include <variant>

namespace fanfold {

constexpr Word defaultIpla = 01000;

/// An observer sees the passes at work, and can change nothing.
class LinkObserver {
public:
  virtual ~LinkObserver() = default;

  virtual void moduleCopied(const CopiedModule &) = 0;
  virtual void sectionsAllocated(const Layout &) = 0;
  /// An SD or LD entry has entered the GEST with this address.
  virtual void entryPlaced(const CopiedModule &, const EsdEntry &, Word) = 0;
  virtual void passTwoStarted() = 0;
  /// The local external symbol array: the value of each ESD ID.
  virtual void lesaBuilt(const CopiedModule &, llvm::ArrayRef<Word> lesa) = 0;
  virtual void textLoaded(const TxtRecord &, Word address) = 0;
  virtual void relocated(const RldEntry &, Word address, Word before,
                         Word after) = 0;
  /// The module is null if no END record gave the execution address.
  virtual void exaddrChosen(const CopiedModule *, Word exaddr) = 0;
};

enum class Passes : std::uint8_t {
  Both,
  One,
  OneWithImports, ///< What is undefined is left for the loader.
};

/// Either the IPLA or the first free address. With neither, the IPLA is
/// defaultIpla.
struct Anchor {
  std::optional<Word> base{};
  std::optional<Word> top{};
};

/// The program is loaded where it was linked.
struct FixedPlacement {
  Anchor anchor{};
};
/// A routine that the linker adds moves the program to where it was loaded.
struct RelocatablePlacement {
  Anchor anchor{};
};
/// RT-11 moves the program, by the list in its foreground image.
struct ForegroundPlacement {};
/// The read-only sections go to the ROM, and the others to the RAM.
struct RomPlacement {
  AddressRange rom{};
  std::optional<AddressRange> ram{};
};

/// Where a program lies in memory. Only a fixed or a foreground program can
/// have overlays.
struct Placement : std::variant<FixedPlacement, RelocatablePlacement,
                                ForegroundPlacement, RomPlacement> {
  using variant::variant;

  template <typename Kind> const Kind *as() const {
    return std::get_if<Kind>(this);
  }
  Anchor anchor() const {
    if (const auto *fixed = as<FixedPlacement>())
      return fixed->anchor;
    const auto *relocatable = as<RelocatablePlacement>();
    return relocatable ? relocatable->anchor : Anchor{};
  }
  bool isMovable() const {
    return as<RelocatablePlacement>() || as<ForegroundPlacement>();
  }
  /// Whether no option has said anything of it.
  bool isDefault() const {
    return as<FixedPlacement>() && !anchor().base && !anchor().top;
  }
};

/// The values of an option of the form NAME=VALUE, by the section's name.
using SectionValues = std::map<std::string, Word>;

/// Every address and size here is even, except perhaps the entry.
struct LinkOptions {
  Placement placement;
  std::optional<Word> stack;
  std::optional<Word> entryAddress;
  std::string entrySymbol;
  SectionValues sectionStarts;
  SectionValues sectionAlignments; ///< Each is a power of two.
  SectionValues sectionExtents;
  SectionValues sectionRounds; ///< At most one, which is a power of two.
  Word fill = 0;
  /// Globals to take from the libraries although no module needs them.
  std::vector<std::string> undefined;
  /// Instructions that this model lacks are refused.
  std::optional<Model> model;
  bool gcSections = false;
  std::vector<std::string> keep; ///< Sections and globals.
  std::optional<unsigned> memoryKiB;
  bool allowUndefined = false;
  bool allowMultipleDefinition = false;
  Checksums checksums = Checksums::Waivable;
  /// Whether to warn of a program that has no start address.
  bool needsStart = true;
  /// Whether such a program starts at its first instruction, as it does when it
  /// is linked only to be run.
  bool assumesStart = false;
  /// Whether the image is to have symbols and lines.
  bool keepSymbols = true;
  Passes passes = Passes::Both;
  LinkObserver *observer = nullptr;
};

struct LinkInputs {
  struct Object {
    Module module;
    std::string file;
    SegmentId segment = rootSegment;
  };

  /// In order of their segments.
  std::vector<Object> objects;
  std::deque<ObjectLibrary> libraries;
  /// The region of each overlay segment, in ascending order.
  std::vector<unsigned> overlayRegions;
  /// Opens Fanfold's own library, which is searched last, and only for what
  /// would otherwise be an error.
  std::function<std::optional<ObjectLibrary>()> openRuntime;
};

struct Linked {
  /// Good for a map even after errors.
  Layout layout;
  /// There if pass 2 has run, and sound only if no error was reported.
  std::optional<Image> image;
};

Linked link(LinkInputs inputs, const LinkOptions &options, Diagnostics &diags);

/// The names that follow -Wno-.
llvm::ArrayRef<llvm::StringRef> linkWarningNames();

} // namespace fanfold
