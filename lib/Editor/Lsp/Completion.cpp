// What can be typed at the cursor: an operator after any labels, a library's
// macro after .MCALL, and a symbol anywhere else. The editor does the matching.

#include "Features.h"

#include "fanfold/ISA/Disassembler.h"
#include "fanfold/Support/Octal.h"

using llvm::StringRef;

namespace fanfold::lsp {
namespace {

using Kind = Unit::Name::Kind;

enum class ItemKind : std::uint8_t {
  Function = 3,
  Variable = 6,
  Keyword = 14,
  Reference = 18,
  Constant = 21,
};

class Items {
public:
  explicit Items(const Cursor &cursor) : cursor(cursor) {
    // An editor's own idea of a word would leave out a leading dot.
    Unit::Span span = cursor.word();
    span.length = static_cast<std::uint32_t>(cursor.byte - span.column);
    range = cursor.unit.rangeOf(span);
    StringRef typed = cursor.text().substr(span.column, span.length);
    isLowerCase = typed != typed.upper();
  }

  void addOperators() {
    for (const Unit::Name &name : cursor.unit.index.names)
      if (name.kind == Kind::Macro)
        add(name.name, ItemKind::Function, "macro");
    for (llvm::ArrayRef<Instruction> table :
         {llvm::ArrayRef<Instruction>(instructions),
          llvm::ArrayRef<Instruction>(instructionAliases)})
      for (const Instruction &instruction : table)
        if (!cursor.unit.model ||
            hasFeature(*cursor.unit.model, instruction.feature))
          add(instruction.mnemonic, ItemKind::Keyword,
              helpFor(instruction).meaning);
    for (const DirectiveHelp &directive :
         directiveHelp(cursor.unit.index.dialect))
      add(directive.name, ItemKind::Keyword, directive.purpose);
    addLibraryMacros(true);
  }

  void addLibraryMacros(bool withMcall) {
    // Looking for a macro that none has makes every library known.
    std::vector<std::string> names =
        cursor.project.fetchMacro("$$$$$$").index.libraryMacros;
    llvm::append_range(names, cursor.unit.index.libraryMacros);
    for (const std::string &name : names)
      if (json::Object *item =
              name.starts_with("...")
                  ? nullptr
                  : add(name, ItemKind::Function, "library macro");
          item && withMcall && cursor.line > 1)
        (*item)["additionalTextEdits"] =
            json::Array{textEdit(mcallPlace(), "\t.MCALL\t" + name + '\n')};
  }

  void addOperands() {
    for (unsigned number = 0; number <= programCounter; ++number)
      add(registerName(number), ItemKind::Keyword, "register");
    addLocalLabels();
    for (const Unit *unit : cursor.project.peersOf(cursor.unit))
      for (const Unit::Name &name : unit->index.names) {
        if ((name.kind != Kind::Label && name.kind != Kind::Assigned) ||
            (unit != &cursor.unit && !name.isGlobal))
          continue;
        if (name.kind == Kind::Label || !name.value || name.isRelocatable)
          add(name.name, ItemKind::Variable, "label in " + unit->module.name);
        else
          add(name.name, ItemKind::Constant, "= " + octal(*name.value, 1));
      }
    if (const Program *program = cursor.project.programOf(cursor.unit))
      for (StringRef name : std::set<StringRef>(program->globals.keys().begin(),
                                                program->globals.keys().end()))
        add(name, ItemKind::Variable, "global");
  }

  json::Array items;

private:
  /// Null if the name is there already.
  json::Object *add(StringRef name, ItemKind kind, StringRef detail) {
    if (!names.insert(name.str()).second)
      return nullptr;
    items.push_back(json::Object{
        {"label", name.str()},
        {"kind", static_cast<int>(kind)},
        {"detail", detail.str()},
        {"textEdit",
         textEdit(range, isLowerCase ? name.lower() : name.str())}});
    return items.back().getAsObject();
  }

  /// The top of the file, but below the comments that open it.
  Range mcallPlace() const {
    std::uint32_t line = 1;
    while (line + 1 < cursor.line &&
           cursor.unit.statementSpan(cursor.file, line).length == 0)
      ++line;
    return cursor.unit.rangeOf({cursor.file, line, 0, 0});
  }

  /// Those between the ordinary labels around the cursor.
  void addLocalLabels() {
    std::vector<StringRef> locals;
    for (const auto &[span, index, isDefinition] :
         cursor.unit.occurrencesIn(cursor.file, 1, UINT32_MAX)) {
      const Unit::Name &name = cursor.unit.index.names[index];
      if (isDefinition && name.kind == Kind::Label && span.line > cursor.line)
        break;
      if (isDefinition && name.kind == Kind::Label)
        locals.clear();
      if (isDefinition && name.kind == Kind::LocalLabel)
        locals.emplace_back(name.name);
    }
    for (StringRef name : locals)
      add(name, ItemKind::Reference, "local label");
  }

  const Cursor &cursor;
  Range range;
  bool isLowerCase;
  std::set<std::string> names;
};

} // namespace

json::Value completion(const Cursor &cursor) {
  Items list(cursor);
  StringRef before = cursor.text().take_front(cursor.word().column);
  if (cursor.isAtOperator())
    list.addOperators();
  else if (before.contains_insensitive(".MCALL") && !before.contains(';'))
    list.addLibraryMacros(false);
  else if (!before.contains(';'))
    list.addOperands();
  return json::Object{{"isIncomplete", false},
                      {"items", std::move(list.items)}};
}

} // namespace fanfold::lsp
