// A module's text before relocation, for the checks that decode instructions.
#pragma once

#include "fanfold/ISA/Flow.h"
#include "fanfold/Object/Module.h"

#include "llvm/ADT/DenseMap.h"

namespace fanfold {

class ModuleText {
public:
  explicit ModuleText(const Module &module) {
    for (const TxtRecord &txt : module.txt) {
      Bytes &bytes = parts[txt.segment];
      bytes.resize(std::max(bytes.size(), txt.offset + txt.bytes.size()));
      llvm::copy(txt.bytes, bytes.begin() + txt.offset);
    }
  }

  /// The instruction's address is its offset in the part.
  FetchedInstruction fetch(EsdId id, Word offset) {
    ByteView bytes = parts[id];
    return fetchInstruction(
        [&](Word at) {
          return at + 2U <= bytes.size() ? std::optional(wordAt(bytes, at))
                                         : std::nullopt;
        },
        offset);
  }

  /// A line has several instructions if it is a long branch.
  void forEachInstruction(
      const LineEntry &line,
      llvm::function_ref<void(const FetchedInstruction &)> visit) {
    for (unsigned done = 0; done < line.size;) {
      FetchedInstruction instruction = fetch(line.segment, line.address + done);
      visit(instruction);
      done += 2 * instruction.length;
    }
  }

private:
  llvm::DenseMap<EsdId, Bytes> parts;
};

} // namespace fanfold
