// A file's name must stay a name: what make would take for syntax is escaped,
// and a name that cannot be escaped is refused.

#include "fanfold/Driver/Depfile.h"

#include "llvm/ADT/STLExtras.h"
#include "llvm/Support/raw_ostream.h"

using llvm::StringRef;

namespace fanfold {
namespace {

/// A percent sign would make a target a pattern, but is plain in a
/// prerequisite.
std::string escaped(StringRef name, bool isTarget = false) {
  std::string text;
  size_t backslashes = 0;
  for (char c : name) {
    if (StringRef(" #:").contains(c) || (isTarget && c == '%'))
      text.append(backslashes + 1, '\\');
    else if (c == '$')
      text += '$';
    backslashes = c == '\\' ? backslashes + 1 : 0;
    text += c;
  }
  return text;
}

bool canBeEscaped(Environment &env, StringRef path, StringRef name) {
  if (name.find_first_of("\n\r\t;=|") == StringRef::npos &&
      !name.ends_with("\\"))
    return true;
  env.diags.error(inFile(path),
                  "make cannot read the file name '" + name +
                      "'; rename it without line breaks, tabs, ';', '=', '|' "
                      "or a final '\\'");
  return false;
}

} // namespace

bool writeDepfile(Environment &env, StringRef path,
                  llvm::ArrayRef<std::string> targets,
                  llvm::ArrayRef<std::string> sources,
                  llvm::ArrayRef<std::string> others) {
  std::string rules;
  for (StringRef target : targets) {
    if (!canBeEscaped(env, path, target))
      return false;
    rules += (rules.empty() ? "" : " ") + escaped(target, true);
  }
  rules += ":";
  for (StringRef name : llvm::concat<const std::string>(sources, others)) {
    if (!canBeEscaped(env, path, name))
      return false;
    if (name != "-")
      rules += " " + escaped(name);
  }
  rules += "\n";
  for (StringRef name : others)
    rules += escaped(name, true) + ":\n";
  return env.files.write(path, [&](llvm::raw_ostream &out) { out << rules; });
}

} // namespace fanfold
