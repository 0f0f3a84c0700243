// Counts by address, turned into lcov's records. An instruction from a macro
// counts for its line in the definition and for each call that led to it. A
// line of several instructions ran as often as the one of them that ran most.

#include "fanfold/Debug/Measure.h"
#include "fanfold/ISA/Instruction.h"
#include "fanfold/Support/Octal.h"

#include "llvm/ADT/Sequence.h"
#include "llvm/Support/raw_ostream.h"

namespace fanfold {
namespace {

using FileRecord = CoverageSum::File;

void writeFunctions(const FileRecord &file, llvm::raw_ostream &out) {
  std::size_t hit = 0;
  for (const auto &[name, function] : file.functions)
    out << "FN:" << function.line << ',' << name << '\n';
  for (const auto &[name, function] : file.functions) {
    out << "FNDA:" << function.count << ',' << name << '\n';
    hit += function.count != 0;
  }
  out << "FNF:" << file.functions.size() << "\nFNH:" << hit << '\n';
}

/// Branch 0 is the branch taken, and 1 the fall through.
void writeBranches(const FileRecord &file, llvm::raw_ostream &out) {
  std::size_t found = 0;
  std::size_t hit = 0;
  for (const auto &[number, line] : file.lines)
    for (auto [block, counts] : llvm::enumerate(line.branches))
      for (std::uint64_t count :
           {counts.jumped, counts.executed - counts.jumped}) {
        out << "BRDA:" << number << ',' << block << ',' << found++ % 2 << ','
            << (counts.executed == 0 ? "-" : std::to_string(count)) << '\n';
        hit += count != 0;
      }
  out << "BRF:" << found << "\nBRH:" << hit << '\n';
}

void writeLines(const FileRecord &file, llvm::raw_ostream &out) {
  std::size_t hit = 0;
  for (const auto &[number, line] : file.lines) {
    out << "DA:" << number << ',' << line.count << '\n';
    hit += line.count != 0;
  }
  out << "LF:" << file.lines.size() << "\nLH:" << hit << '\n';
}

/// The addresses around one of the root's that no overlay ever takes.
AddressRange rootAround(const Image &image, Word address) {
  std::uint32_t begin = 0;
  std::uint32_t end = addressSpaceSize;
  for (const Segment &segment : image.segments) {
    if (!segment.isOverlay())
      continue;
    if (segment.extent.address > address)
      end = std::min<std::uint32_t>(end, segment.extent.address);
    else
      begin = std::max(begin,
                       std::min<std::uint32_t>(segment.extent.end(), address));
  }
  return {static_cast<Word>(begin), end - begin};
}

} // namespace

Coverage::Coverage(const Processor &processor, const Program &program)
    : Observer(Detail::Selected), processor(processor), program(program),
      counts(program.image().segments.size()) {
  counts[rootSegment].resize(addressSpaceSize / 2);
}

/// No overlay is read within a batch, so one look tells whose a stretch is.
void Coverage::onSteps(llvm::ArrayRef<Step> steps, std::uint64_t /*time*/) {
  const Image &image = program.image();
  AddressRange known{0, image.hasOverlays() ? 0 : addressSpaceSize};
  Counts *table = counts[rootSegment].data();
  for (const Step &step : steps) {
    if (!known.contains(step.pc)) [[unlikely]] {
      SegmentId segment = program.resolve(step.pc).segment;
      counts[segment].resize(addressSpaceSize / 2);
      table = counts[segment].data();
      known = segment == rootSegment ? rootAround(image, step.pc)
                                     : image.segments[segment].extent;
    }
    ++table[step.pc / 2].executed;
    table[step.pc / 2].jumped += step.nextPc != static_cast<Word>(step.pc + 2);
  }
}

Coverage::Counts Coverage::countsAt(ProgramAddress place) const {
  const std::vector<Counts> &table = counts[place.segment];
  return table.empty() ? Counts() : table[place.address / 2];
}

void Coverage::writeLcov(const Program &described,
                         llvm::raw_ostream &out) const {
  CoverageSum sum;
  sum.add(*this, described);
  sum.writeLcov(out);
}

void CoverageSum::add(const Coverage &coverage, const Program &described) {
  const LineTable &table = described.lines();
  // genhtml gives up on a source that it cannot read, and cannot find the
  // run-time library's. If none can be read, the program has been moved away
  // from them all.
  auto isReadable = [&](std::uint32_t file) {
    return !described.isLibrary({file, 1, 0}) &&
           !described.sourceText(file).empty();
  };
  bool hasSources =
      llvm::any_of(llvm::seq<std::uint32_t>(table.files.size()), isReadable);
  auto isShown = [&](SourceLine source) {
    return source && !described.isLibrary(source) &&
           (!hasSources || isReadable(source.file));
  };
  auto lineOf = [&](SourceLine source) -> Line & {
    return files[table.files[source.file]].lines[source.line];
  };
  // These hold what this program alone has added to a line.
  std::map<std::pair<const Line *, std::uint32_t>, std::uint64_t> byExpansion;
  std::map<const Line *, std::size_t> branchesSeen;
  for (const LineEntry &entry : table.entries) {
    SourceLine user = table.outermost(entry.source);
    if (!entry.isCode || !isShown(user) || described.isSystem(entry.address))
      continue;
    Coverage::Counts here = coverage.countsAt(described.placeOf(entry));
    std::vector<SourceLine> sources = {entry.source};
    for (const MacroExpansion *expansion : table.macroChain(entry.source))
      sources.push_back(expansion->call);
    for (SourceLine source : llvm::make_filter_range(sources, isShown)) {
      Line &line = lineOf(source);
      std::uint64_t &most = byExpansion[{&line, source.expansion}];
      line.count += std::max(most, here.executed) - most;
      most = std::max(most, here.executed);
    }
    if (!isConditionalBranch(
            described.loadedWord(described.placeOf(entry)).value_or(0)))
      continue;
    Line &line = lineOf(user);
    const std::size_t index = branchesSeen[&line]++;
    line.branches.resize(std::max(line.branches.size(), index + 1));
    line.branches[index].executed += here.executed;
    line.branches[index].jumped += here.jumped;
  }
  for (const ImageSymbol &symbol : described.image().symbols) {
    ProgramAddress place{symbol.value, described.overlayOrRoot(symbol.segment)};
    SourceLine user = described.userLine(place);
    if (!symbol.global || !symbol.isLabel || !isShown(user) ||
        !described.isCode(place))
      continue;
    Function &function = files[table.files[user.file]].functions[symbol.name];
    function = {user.line, function.count + coverage.countsAt(place).executed};
  }
}

void CoverageSum::writeLcov(llvm::raw_ostream &out) const {
  for (const auto &[path, file] : files) {
    out << "TN:\nSF:" << path.substr(0, path.find('\n')) << '\n';
    writeFunctions(file, out);
    writeBranches(file, out);
    writeLines(file, out);
    out << "end_of_record\n";
  }
}

/// Code and data cannot be told apart, so all that was loaded or run is shown
/// as instructions, kept in step with the addresses that were executed.
Image Coverage::disassembleAsSource(llvm::StringRef path,
                                    llvm::raw_ostream &out) const {
  Image image = program.image();
  image.lines = {{path.str()}, {}, {}};
  for (std::uint32_t address = 0; address < addressSpaceSize;) {
    llvm::SmallVector<Word, 3> words;
    for (std::uint32_t at = address; words.size() < 3 && at < addressSpaceSize;
         at += 2) {
      bool hasRun = counts[rootSegment][at / 2].executed != 0;
      std::optional<Word> word =
          program.loadedWord({static_cast<Word>(at), rootSegment});
      if (!word && counts[rootSegment][address / 2].executed != 0)
        word = processor.peek(at, Processor::Space::Instruction);
      if (!word || (hasRun && at != address))
        break;
      words.push_back(*word);
    }
    if (words.empty()) {
      address += 2;
      continue;
    }
    Disassembly instruction = program.disassemble(words, address);
    out << octal(address) << "  " << instruction.text() << '\n';
    auto size = static_cast<Word>(2 * instruction.length);
    auto line = static_cast<std::uint32_t>(image.lines.entries.size() + 1);
    image.lines.entries.push_back(
        {0, static_cast<Word>(address), size, {0, line, 0}, true});
    address += size;
  }
  return image;
}

} // namespace fanfold
