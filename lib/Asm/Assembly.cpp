// Two passes over the same text with the same code. The first finds the size of
// each section and the value of each symbol, which make the ESD. The final one
// starts with those values, so it can generate code and report errors. Fixups.h
// says when the first is enough.

#include "Assembly.h"

#include "Emit/Overlaps.h"

#include "llvm/ADT/StringExtras.h"

using llvm::StringRef;
using llvm::Twine;

namespace fanfold::assembler {

Assembly::Assembly(const Request &request) : Request(request) {
  for (const InputFile &source : inputs)
    sources.add(source.name.str(), source.text);
  if (options.index)
    index.start();
}

void Assembly::runPass() {
  reader.startPass(static_cast<uint32_t>(inputs.size()));
  output.startPass();
  symbols.startPass();
  branches.startPass();
  assemblePass();
  output.endPass();
}

/// Returns false if the symbols still change when the limit is reached.
bool Assembly::settle() {
  size_t expandedLines = 0;
  for (unsigned pass = 1; needsSettling && !report.isAbandoned(); ++pass) {
    expandedLines += input.expandedLineCount();
    if (pass == maxPasses || expandedLines > 2 * options.maxExpandedLines)
      return false;
    uint64_t earlier = symbols.digest();
    runPass();
    if (symbols.digest() == earlier)
      break;
  }
  return true;
}

void Assembly::startRecording() {
  // The check for overlaps reads the line table.
  output.startRecording(options.debugInfo || options.index || options.times ||
                        output.hasSteppedBack);
  if (!output.keepsLines())
    return;
  // Room that is never touched costs nothing, but growing would copy it all.
  size_t size = 0;
  for (const InputFile &source : inputs)
    size += std::min(source.text.size(), maxGeneratedBytes);
  output.module.lines.entries.reserve(size / 8);
  output.module.lines.expansions.reserve(size / 16);
}

void Assembly::startFinalPass() {
  isFinalPass = true;
  startRecording();
  if (options.listing && !report.isAbandoned())
    listing = Listing(output.title, options);
  if (options.longBranches)
    positions.start();
  index.startFinalPass();
  report.startFinalPass();
}

void Assembly::run() {
  if (canUseFixups() && !options.listing && !options.index &&
      !options.longBranches && !report.isTrial) {
    report.tryOnePass();
    startRecording();
  }
  runPass();
  bool isSettled = settle();
  // An editor still wants the names that come before a runaway macro.
  if (report.isAbandoned() && !options.index)
    return;
  output.declareSections();
  symbols.startFinalPass();
  if (output.hasSteppedBack)
    report.needSecondPass();
  if (report.isOnlyPass())
    fixups.apply(*this);
  if (report.isOnlyPass())
    return report.endOnlyPass();
  startFinalPass();
  if (!isSettled)
    report.errorAt({}, "",
                   "the symbols have no steady values; look for one that "
                   "depends on itself");
  runPass();
  if (report.errorCount() == 0) {
    positions.check(names);
    checkOverlaps(output, report);
  }
}

void Assembly::reportModuleLimit() {
  auto abandon = [&](StringRef verb, size_t limit, StringRef unit) {
    report.abandon({}, "the module " + verb + " more than the limit of " +
                           Twine(limit) + " " + unit +
                           "; divide the source into modules");
  };
  if (output.byteCount() > maxGeneratedBytes)
    abandon("holds", maxGeneratedBytes >> 20, "MiB of code");
  else if (output.relocationCount() > maxRelocations)
    abandon("needs", maxRelocations, "relocations");
  else
    abandon("has", maxNames, "names");
}

std::optional<std::string>
Assembly::findFile(StringRef spec, StringRef range,
                   llvm::ArrayRef<StringRef> extensions, bool allowFolder) {
  uint32_t file = input.line().place.file;
  std::optional<std::string> path =
      search.find(spec, file, extensions, allowFolder);
  if (path) {
    index.noteInclusion(spec, *path);
    return path;
  }
  // A file that only the first pass asks for is missed just as much.
  std::vector<std::string> folders = search.foldersFor(file);
  std::ranges::replace(folders, std::string(),
                       std::string("the current folder"));
  report.errorInEitherPass(range, "cannot find the file '" + spec + "' in " +
                                      llvm::join(folders, " or ") +
                                      "; name its folder with -I");
  return std::nullopt;
}

std::optional<uint32_t> Assembly::include(const std::string &path) {
  if (input.includeDepth() == maxNesting) {
    report.abandon(reader.operation.spelling,
                   "included files nest deeper than the limit of " +
                       Twine(maxNesting) + "; does one include itself?");
    return std::nullopt;
  }
  std::optional<uint32_t> file = search.readSource(path, report.locate({}));
  if (file)
    input.pushInclude(*file, reader.operation.spelling);
  return file;
}

} // namespace fanfold::assembler
