// What an editor can fold: the blocks that directives open and close, routines,
// and runs of comment lines.

#include "Features.h"

using llvm::StringRef;

namespace fanfold::lsp {
namespace {

bool opensBlock(StringRef name) {
  return llvm::is_contained({".MACRO", ".REPT", ".IRP", ".IRPC"}, name) ||
         (name.starts_with(".IF") &&
          !llvm::is_contained({".IFF", ".IFT", ".IFTF"}, name));
}

bool closesBlock(StringRef name) {
  return llvm::is_contained({".ENDM", ".ENDR", ".ENDC", ".ENDIF"}, name);
}

class RangeFinder {
public:
  explicit RangeFinder(const Cursor &cursor)
      : unit(cursor.unit), file(cursor.file) {}

  json::Array find() {
    for (std::uint32_t line = 1; line <= unit.lineCount(file); ++line)
      read(line);
    read(unit.lineCount(file) + 1);
    closeRoutine();
    return std::move(ranges);
  }

private:
  void read(std::uint32_t line) {
    StringRef text = unit.lineText(file, line);
    Unit::Span span = unit.statementSpan(file, line);
    if (span.length == 0 && !text.trim().empty()) {
      firstComment = firstComment == 0 ? line : firstComment;
      return;
    }
    if (firstComment != 0)
      add(std::exchange(firstComment, 0), line - 1, "comment");
    if (span.length == 0)
      return;
    StringRef statement = text.substr(span.column, span.length);
    std::string name = splitOperator(statement).first.upper();
    if (open.empty() && (definesLabel(line) || name == ".END")) {
      closeRoutine();
      routine = line;
    }
    if (opensBlock(name) || statement.ends_with("{"))
      open.push_back(line);
    else if (!open.empty() && (closesBlock(name) || statement == "}"))
      add(open.pop_back_val(), line - 1);
    lastStatement = line;
  }

  bool definesLabel(std::uint32_t line) const {
    return llvm::any_of(unit.occurrencesIn(file, line, line), [&](auto &at) {
      return at.isDefinition &&
             unit.index.names[at.name].kind == Unit::Name::Kind::Label;
    });
  }

  void closeRoutine() {
    if (routine != 0)
      add(routine, lastStatement);
  }

  void add(std::uint32_t first, std::uint32_t last, StringRef kind = "") {
    if (last <= first)
      return;
    json::Object range{{"startLine", unit.rangeOf({file, first, 0, 0}).line},
                       {"endLine", unit.rangeOf({file, last, 0, 0}).line}};
    if (!kind.empty())
      range["kind"] = kind;
    ranges.push_back(std::move(range));
  }

  const Unit &unit;
  std::uint32_t file;
  json::Array ranges;
  /// These are the numbers of lines, or 0 for none.
  llvm::SmallVector<std::uint32_t> open;
  std::uint32_t routine = 0;
  std::uint32_t firstComment = 0;
  std::uint32_t lastStatement = 0;
};

} // namespace

json::Value foldingRanges(const Cursor &cursor) {
  return RangeFinder(cursor).find();
}

} // namespace fanfold::lsp
