// Conditions are not weighed: any line that has the directive counts.

#include "fanfold/Asm/Summary.h"

#include "Source/Scanner.h"

#include "fanfold/Support/SourceText.h"

#include "llvm/ADT/StringExtras.h"

namespace fanfold {

SourceSummary summarizeSource(llvm::StringRef bytes) {
  using namespace assembler;
  static constexpr auto namingDirectives = std::to_array<std::string_view>(
      {".INCLUDE", ".LIBRARY", ".INCBIN", "INCLUDE", "INSERT_FILE"});
  SourceSummary summary;
  std::string storage;
  llvm::StringRef text = readSourceText(bytes, storage);
  for (; !text.empty(); text = text.split('\n').second) {
    Scanner scanner(text.ltrim('\f').begin(), NameSyntax::Long);
    uint64_t operation = scanner.operatorName().key;
    if (operation == nameKey(".END")) {
      summary.hasEnd = true;
      summary.hasStart |= !scanner.atEnd();
    } else if (llvm::any_of(namingDirectives, [&](std::string_view name) {
                 return operation == nameKey(name);
               })) {
      llvm::SmallVector<llvm::StringRef> words;
      llvm::SplitString(scanner.restOfLine(), words, " \t/\\\"'|<>[]():;.");
      for (llvm::StringRef word : words)
        summary.namedFiles.push_back(word.upper());
    }
  }
  return summary;
}

} // namespace fanfold
