// The current line, and a cursor in it. Every parser reads through this.
#pragma once

#include "Listing/Listing.h"
#include "Source/Reporter.h"

namespace fanfold::assembler {

/// The functions of .ENABL and .DSABL that outlast their line.
struct Functions {
  bool absoluteAddressing = false; ///< AMA
  bool cardColumns = false;        ///< CDR
  bool truncateFloats = false;     ///< FPT
  bool defaultGlobals = true;      ///< GBL
  bool lowerCase = true;           ///< LC
  bool matchCase = false;          ///< LCM
  bool localBlock = false;         ///< LSB
  bool automaticMcall = false;     ///< MCL
  bool registers = true;           ///< REG
  bool longNames = false;          ///< LONGNAMES
};

class StatementReader {
public:
  StatementReader(const AssemblerOptions &options, const Rules &rules,
                  Input &input, Reporter &report, Listing &listing)
      : rules(rules), options(options), input(input), report(report),
        listing(listing) {}

  const Rules &rules;
  Scanner scanner;
  Name operation; ///< The operator of the current statement.
  Functions enabled;
  bool hasEnded = false; ///< No more lines are wanted in this pass.

  void startPass(uint32_t sourceCount) {
    enabled = {.longNames = options.longNames};
    hasEnded = false;
    input.start(sourceCount);
  }
  NameSyntax nameSyntax() const {
    if (enabled.longNames)
      return NameSyntax::Long;
    return rules.underscoreInNames ? NameSyntax::Underscore : NameSyntax::Dec;
  }
  /// Puts the scanner at the next line; false when there is none.
  bool nextLine(bool conditionalsOnly = false) {
    if (listing.isOn() || !enabled.lowerCase || enabled.cardColumns ||
        report.isAbandoned())
      return nextLineInFull(conditionalsOnly);
    if (!fetchLine(conditionalsOnly))
      return false;
    scanner.restart(input.line().text.begin(), nameSyntax());
    return true;
  }
  /// The same, for a dialect that has a cursor of its own.
  bool nextLineWithoutScanner() {
    return listing.isOn() ? nextLineInFull(false)
                          : !report.isAbandoned() && fetchLine(false);
  }
  void reportInputLimit(Input::Status status);
  void skipRestOfLine() { scanner.moveTo(input.line().text.end()); }
  /// As Scanner::restOfLine, but with no search if the cursor is in the line.
  llvm::StringRef restOfLine() const {
    const Line &line = input.line();
    return line.contains(here())
               ? line.text.substr(scanner.position() - line.text.begin())
               : scanner.restOfLine();
  }
  /// The character under the cursor, as the range of a message.
  llvm::StringRef here() const {
    return {scanner.position(), scanner.peek() == '\n' ? 0U : 1U};
  }

  /// Reports that `what` should be under the cursor.
  void expected(const llvm::Twine &what, Flag flag = Flag::Addressing);
  /// The same, for a slip that a dialect may tolerate. Returns whether it does.
  bool preferred(const llvm::Twine &what, Flag flag = Flag::Addressing);
  void expectEnd() {
    if (!scanner.atEnd())
      reportExtraText();
  }
  /// Reports the character that `text` starts with, which is not ASCII.
  void reportStrayCharacter(llvm::StringRef text);
  /// Reads a name, or reports that there is none.
  Name expectName(const llvm::Twine &what);
  /// Calls `visit` for each name in a list with commas or blanks between.
  void forEachName(llvm::function_ref<void(const Name &)> visit);
  /// Reads text between two of any one character, as in /text/.
  std::optional<llvm::StringRef> readDelimited();
  /// Reads <text>, ^/text/ or text up to a separator.
  llvm::StringRef readArgument();

  /// The entry of a table whose `name` is the one given; null after an error.
  template <typename Entry>
  const Entry *findKeyword(llvm::ArrayRef<Entry> table, const Name &name,
                           llvm::StringRef what) {
    for (const Entry &entry : table)
      if (keywordKey(nameKey(entry.name)) == keywordKey(name.key))
        return &entry;
    std::vector<llvm::StringRef> allowed;
    for (const Entry &entry : table)
      allowed.emplace_back(entry.name);
    reportUnknownKeyword(name, what, allowed);
    return nullptr;
  }

private:
  bool fetchLine(bool conditionalsOnly) {
    // What is read from a library is part of the statement that asked for it.
    if (!input.isInLibrary())
      report.startStatement();
    Input::Status status = input.next(conditionalsOnly);
    if (status != Input::Status::Ready)
      endInput(status);
    return status == Input::Status::Ready;
  }
  void endInput(Input::Status status);
  bool nextLineInFull(bool conditionalsOnly);
  void reportUnknownKeyword(const Name &name, llvm::StringRef what,
                            llvm::ArrayRef<llvm::StringRef> allowed);
  void reportExtraText();
  llvm::StringRef readBracketedArgument();

  const AssemblerOptions &options;
  Input &input;
  Reporter &report;
  Listing &listing;
};

} // namespace fanfold::assembler
