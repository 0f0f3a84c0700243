// Lists, as pass 2 goes along, the words that change when a program is moved.
#pragma once

#include "fanfold/Link/Messages.h"

namespace fanfold {

class RelocationList {
public:
  RelocationList(bool isForeground, Diagnostics &diags)
      : isForeground(isForeground), diags(diags) {}

  /// Text has been loaded, perhaps over words that are listed.
  void textLoaded(Word address, std::size_t size);
  /// An RLD entry has stored a value; .LIMIT does so twice. Reports a value
  /// that cannot be relocated.
  void valueStored(const CopiedModule &copy, const TxtRecord &txt,
                   const RldEntry &entry, Word address, Word value);

  std::vector<Relocation> take();

private:
  bool suitsMonitor(const CopiedModule &copy, const TxtRecord &txt,
                    const RldEntry &entry, Word address);
  Place placeOfEntry(const CopiedModule &copy, const TxtRecord &txt,
                     const RldEntry &entry) {
    return places.find(copy, txt.segment, txt.offset + entry.at);
  }

  bool isForeground; ///< RT-11 will apply the list.
  Diagnostics &diags;
  TextPlaces places;
  std::vector<Relocation> list;
  /// For each word, the length of the list when text was last loaded there.
  std::vector<std::uint32_t> loadedAt =
      std::vector<std::uint32_t>(addressSpaceSize / 2);
};

} // namespace fanfold
