// What pass 1 hands to pass 2: the copy file, which is the modules in load
// order, and the global external symbol table (GEST), which gives an address to
// every section (from the SD entries) and every global (from the LD entries).
#pragma once

#include "fanfold/Image/Image.h"
#include "fanfold/Object/Module.h"

#include "llvm/ADT/DenseMap.h"
#include "llvm/ADT/SmallVector.h"

#include <memory>

namespace fanfold {

struct Global;
struct Section;

/// A module of the copy file.
struct CopiedModule {
  /// A slot binds one of the module's ESD IDs to a global or a section.
  struct Slot {
    const EsdEntry *entry = nullptr; ///< Null for absoluteId.
    Global *global = nullptr;        ///< Only an ER has one.
    /// An SD's part lies in this section, at this offset.
    const Section *section = nullptr;
    std::uint64_t offset = 0;
    bool dropped = false; ///< By --gc-sections.
  };

  /// A place in the text that depends on the address of an ID.
  struct Reference {
    const TxtRecord &txt;
    const RldEntry &rld;
    EsdId id;

    Word offset() const { return static_cast<Word>(txt.offset + rld.at); }
  };

  Module module;
  std::string file; ///< For a library member, "LIBRARY(MODULE)".
  SegmentId segment = rootSegment;
  /// For a library member: the global it was loaded for, and who first asked
  /// for that, which is null if an option did.
  std::string loadedFor{};
  const CopiedModule *wantedBy = nullptr;
  std::vector<Slot> slots{}; ///< By ESD ID.

  /// The final address of an SD's first byte, or 0 for absoluteId.
  Word addressOf(EsdId id) const;
  /// Whether the ID is an SD whose text is loaded.
  bool holdsText(EsdId id) const;
  /// Visits the RLD entries of all that has not been dropped.
  void
  forEachReference(llvm::function_ref<void(const Reference &)> visit) const;
};

/// The parts of one name, from all the modules of one segment.
struct Section {
  struct Part {
    const CopiedModule *owner;
    const EsdEntry *entry;
    std::uint64_t offset;
    std::uint32_t size;
  };

  llvm::StringRef name;
  SegmentAttributes attributes; ///< Those of its first part.
  SegmentId segment = rootSegment;
  std::vector<Part> parts{};
  /// Both can pass 64 KiB in a program that is refused for its size.
  std::uint64_t address = 0;
  std::uint64_t size = 0;
  /// The gap up to a next section that an option has moved or aligned.
  std::uint64_t padding = 0;

  std::uint64_t end() const { return address + size; }
  /// Whether memory is set aside for it. The absolute sections other than
  /// ". ABS." only give values to symbols.
  bool holdsText() const {
    return attributes.relocatable || name == absoluteSegmentName;
  }
  /// The size as DEC's maps give it.
  std::uint64_t mappedSize() const { return holdsText() ? size + padding : 0; }
};

struct Global {
  llvm::StringRef name;
  Word value = 0;
  bool defined = false;
  bool needed = false; ///< Some reference to it is not weak.
  /// --gc-sections has dropped its definition or, if it has none, all its uses.
  bool dropped = false;
  /// The largest size that a module has given it as a common symbol.
  std::uint32_t commonSize = 0;
  /// An overlay's routine gets a stub if another segment calls it. As in LINK,
  /// every module but its own then reaches it at this address.
  std::optional<Word> stub{};
  /// The first definition. Both are null for a constant of the linker's.
  CopiedModule *owner = nullptr;
  const EsdEntry *entry = nullptr;
  llvm::SmallVector<CopiedModule *, 2> referrers{};

  bool isMissing() const {
    return needed && !defined && !dropped && commonSize == 0;
  }
  /// The section it lies in; null for a constant.
  const Section *section() const;
  SegmentId segment() const;
};

/// Everything is kept in order of first appearance, never in a hash's order.
class Gest {
public:
  /// Both add an entry if there is none. Names must outlive the table.
  Section &section(llvm::StringRef name, SegmentAttributes attributes,
                   SegmentId segment = rootSegment);
  Global &global(llvm::StringRef name);

  Section *findSection(llvm::StringRef name,
                       SegmentId segment = rootSegment) const {
    return sectionsByName.lookup({name, segment});
  }
  Global *findGlobal(llvm::StringRef name) const {
    return globalsByName.lookup(name);
  }

  /// Makes an overlay's section the last of the root.
  void moveToRoot(Section &section);
  /// Turns every reference to `name` into one to `meaning`, and removes it.
  void merge(Global &name, Global &meaning);

  /// ". ABS." comes first.
  std::vector<std::unique_ptr<Section>> sections;
  std::vector<std::unique_ptr<Global>> globals;

private:
  llvm::DenseMap<std::pair<llvm::StringRef, SegmentId>, Section *>
      sectionsByName;
  llvm::DenseMap<llvm::StringRef, Global *> globalsByName;
  /// Merged globals, which lists of needs may still point to.
  std::vector<std::unique_ptr<Global>> merged;
};

/// The map gives one of these for each part that --gc-sections has judged.
struct Liveness {
  const CopiedModule *owner;
  const EsdEntry *entry;
  /// Why it stays, as in "holds the start address"; empty if it was dropped.
  std::string reason;
};

/// A place in a module, or a constant if the ID is absoluteId.
struct ModuleAddress {
  const CopiedModule *owner = nullptr;
  EsdId id = absoluteId;
  Word offset = 0;

  Word value() const { return (owner ? owner->addressOf(id) : 0) + offset; }
};

struct Layout {
  Layout();

  /// The relocatable sections of a segment, in order.
  std::vector<Section *> sectionsOf(SegmentId segment) const;
  bool hasOverlays() const { return segments.back().isOverlay(); }

  /// The initial program load address: where relocatable sections start.
  std::uint64_t ipla = 0;
  std::uint64_t firstFree = 0; ///< Even.
  std::vector<std::unique_ptr<CopiedModule>> copyFile;
  Gest gest;
  /// As the image will have them, but without text.
  std::vector<Segment> segments{Segment{}};
  /// The globals that have stubs, in the order of the overlay table.
  std::vector<Global *> stubs;
  std::optional<AddressRange> rom;
  std::optional<AddressRange> ram;
  std::vector<Liveness> liveness;
  /// The start, if --entry gives it or it is assumed, rather than by an END.
  std::optional<ModuleAddress> entry;
};

} // namespace fanfold
