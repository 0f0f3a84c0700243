// The assembler's options, and their help.

#include "fanfold/Asm/Assembler.h"
#include "fanfold/Host/Options.h"

namespace fanfold {
namespace {

Complaint addDefinition(llvm::StringRef text, AssemblerOptions &settings) {
  auto [name, digits] = text.split('=');
  if (!isSymbolName(name))
    return "expected NAME or NAME=VALUE, with a name made of letters, digits, "
           "'$' and '.'";
  bool isNegative = digits.consume_front("-");
  Word value = 1;
  if (text.contains('='))
    if (Complaint complaint = CommandLine::parseWord(digits, value))
      return complaint;
  settings.definitions.emplace_back(name, isNegative ? -value : value);
  return std::nullopt;
}

} // namespace

void addAssemblerOptions(CommandLine &options, AssemblerOptions &settings) {
  std::vector<std::pair<llvm::StringRef, std::optional<Dialect>>> dialects;
  for (auto [name, dialect] : dialectNames())
    dialects.emplace_back(name, dialect);
  options.choice("dialect", "NAME", settings.dialect, dialects,
                 "read the language of dec, macro11, pdpy11 or gnu; by default "
                 "gnu for a .s file, and dec for any other");
  options.texts("include-dir,I", pathValue("DIR"), settings.includeDirectories,
                "also look in DIR for the files that a source names");
  options.texts("macro-library,m", pathValue("LIBRARY"),
                settings.macroLibraries,
                "let .MCALL search an RT-11 or RSX macro library, a file of "
                "definitions or a folder of .mac files; the last comes first");
  options.option("define,D", "NAME[=VALUE]",
                 "assign an octal VALUE, or 1, before the first line",
                 [&settings](llvm::StringRef text) {
                   return addDefinition(text, settings);
                 });
  options.flag("long-names", settings.longNames,
               "let names hold '_' and count in full, not by six characters");
  options.flag(
      "long-branches", settings.longBranches,
      "lengthen a branch or SOB that does not reach, in place of an error");
  std::vector<std::pair<llvm::StringRef, const Charset *>> sets;
  for (const Charset &charset : charsets())
    sets.emplace_back(charset.name, &charset);
  options.choice(
      "charset", "SET", settings.charset, sets,
      "convert the strings of UTF-8 source to koi8-r, koi-7, bk or dec-mcs");
  options.warnings(assemblerWarnings());
}

} // namespace fanfold
