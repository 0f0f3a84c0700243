// How commands name places (by symbol, by address or by FILE:LINE) and counts.

#include "Commands/DebugSession.h"

#include "llvm/ADT/StringExtras.h"

namespace fanfold {
namespace {

/// Whether `path` is `name`, or ends with it after a slash.
bool namesFile(llvm::StringRef path, llvm::StringRef name) {
  return path.consume_back_insensitive(name) &&
         (path.empty() || path.ends_with("/"));
}

/// A bare number is an address, but gdb's users will mean a line by it. It is
/// taken so if it could be one, and the program has nothing at the address.
bool meansLine(const DebugSession &session, llvm::StringRef text) {
  SourceLine here = session.program.userLine(session.scope());
  unsigned line = 0;
  Word address = 0;
  return here && !text.starts_with("0") && !text.getAsInteger(10, line) &&
         line <= session.program.sourceText(here.file).size() &&
         (text.getAsInteger(8, address) || !session.program.entryAt(address));
}

} // namespace

std::optional<SourceLine> parseSourceLine(const DebugSession &session,
                                          llvm::StringRef text) {
  if (!text.contains(':'))
    return std::nullopt;
  auto [name, number] = text.rsplit(':');
  const std::vector<std::string> &files = session.program.lines().files;
  if (files.empty())
    throw DebugError("a tape has no source lines; use addresses, or run the "
                     "sources or a program file (.prg)");
  SourceLine source = session.program.userLine(session.scope());
  if (!name.empty()) {
    source.file = llvm::find_if(files,
                                [name = name](llvm::StringRef path) {
                                  return namesFile(path, name);
                                }) -
                  files.begin();
    if (source.file == files.size())
      throw DebugError("no source file " + name + "; the program is from " +
                       llvm::join(std::set(files.begin(), files.end()), ", "));
  }
  if (number.trim().rtrim('.').getAsInteger(10, source.line) || !source)
    throw DebugError("expected a line number after ':'");
  return source;
}

std::vector<ProgramAddress> parsePlace(const DebugSession &session,
                                       llvm::StringRef text) {
  if (std::optional<SourceLine> source = parseSourceLine(
          session, (meansLine(session, text) ? ":" : "") + text.str())) {
    std::vector<ProgramAddress> places =
        session.program.placesOfLine(*source).places;
    if (places.empty())
      throw DebugError(session.program.lines().files[source->file] +
                       " has no code at or after line " +
                       llvm::Twine(source->line));
    return places;
  }
  // In gdb's way, a star here only says that an address follows.
  text.consume_front("*");
  return {text.empty() ? session.scope() : parseAddress(session, text)};
}

ProgramAddress parseAddress(const DebugSession &session, llvm::StringRef text) {
  if (text.contains(':'))
    return parsePlace(session, text).front();
  return session.compile(text).evaluatePlace(session.processor);
}

unsigned parseCount(llvm::StringRef text, unsigned least) {
  constexpr unsigned most = 1'000'000'000;
  unsigned count = 0;
  if (text.trim().rtrim('.').getAsInteger(10, count) || count < least ||
      count > most)
    throw DebugError("expected a decimal count from " + llvm::Twine(least) +
                     " to " + llvm::Twine(most) + ", not '" + text.trim() +
                     "'");
  return count;
}

std::uint32_t parseEnd(const DebugSession &session, Word from,
                       llvm::StringRef text) {
  return session.evaluate(text) + (text.ltrim().starts_with("+") ? from : 0);
}

} // namespace fanfold
