// A profile as callgrind's tools read it, and as a table.

#include "fanfold/Debug/Profile.h"
#include "fanfold/ISA/Timing.h"

#include "llvm/Support/Format.h"
#include "llvm/Support/raw_ostream.h"

namespace fanfold {
namespace {

using Cost = Profile::Cost;

/// The format has no escapes, and a name ends with its line.
std::string oneLine(llvm::StringRef name) {
  std::string text = name.str();
  std::ranges::replace_if(
      text, [](char c) { return c == '\n' || c == '\r'; }, '?');
  return text;
}

class CallgrindWriter {
public:
  CallgrindWriter(const Profile &profile, const Program &program,
                  llvm::raw_ostream &out)
      : profile(profile), program(program), out(out) {}

  void write() {
    out << "# callgrind format\nversion: 1\ncreator: ff-sim\ncmd: "
        << oneLine(program.name()) << "\ndesc: Waiting for a key, left out: "
        << profile.waiting.instructions
        << " instructions\npositions: instr line\nevents: Instructions"
        << (profile.hasTime ? " Nanoseconds" : "") << "\nsummary:";
    writeCost(profile.total);
    for (const auto &[entry, routine] : profile.routines)
      if (!routine.costs.empty() || !routine.calls.empty())
        writeRoutine(entry, routine);
  }

private:
  std::string fileOf(ProgramAddress place) const {
    SourceLine source = program.userLine(place);
    return source ? oneLine(program.lines().files[source.file]) : "???";
  }
  void moveTo(ProgramAddress place) {
    std::string previous = std::exchange(file, fileOf(place));
    if (previous != file)
      out << "fi=" << file << '\n';
  }
  void writePosition(ProgramAddress place) {
    out << llvm::format_hex(place.address, 0) << ' '
        << program.userLine(place).line;
  }
  void writeCost(Cost cost) {
    out << ' ' << cost.instructions;
    if (profile.hasTime)
      out << ' ' << cost.nanoseconds;
    out << '\n';
  }
  void writeRoutine(ProgramAddress entry, const Profile::Routine &routine);

  const Profile &profile;
  const Program &program;
  llvm::raw_ostream &out;
  std::string file;
};

void CallgrindWriter::writeRoutine(ProgramAddress entry,
                                   const Profile::Routine &routine) {
  file = fileOf(entry);
  out << "\nfl=" << file << "\nfn=" << oneLine(program.nameOf(entry)) << '\n';
  for (auto [place, cost] : routine.costs) {
    moveTo(place);
    writePosition(place);
    writeCost(cost);
  }
  for (const auto &[ends, calls] : routine.calls) {
    auto [site, target] = ends;
    moveTo(site);
    out << "cfi=" << fileOf(target)
        << "\ncfn=" << oneLine(program.nameOf(target))
        << "\ncalls=" << calls.count << ' ';
    writePosition(target);
    out << '\n';
    writePosition(site);
    writeCost(calls.cost);
  }
}

class TablePrinter {
public:
  TablePrinter(const Profile &profile, const Program &program,
               llvm::raw_ostream &out)
      : profile(profile), program(program), out(out) {}

  void printRoutines();
  void printLines();

private:
  static constexpr unsigned width = 14;
  static constexpr std::size_t linesShown = 10;
  using Rows = std::vector<std::pair<ProgramAddress, Cost>>;

  static void sortByCost(Rows &rows) {
    llvm::sort(rows, [](const auto &one, const auto &other) {
      return std::pair(other.second.instructions, one.first) <
             std::pair(one.second.instructions, other.first);
    });
  }
  void printHeading(llvm::StringRef rest) {
    out << "  instructions       %" << (profile.hasTime ? "  microseconds" : "")
        << rest << '\n';
  }
  void printCost(Cost cost, bool isInTotal = true);
  std::string lineOf(ProgramAddress place) const;

  const Profile &profile;
  const Program &program;
  llvm::raw_ostream &out;
};

void TablePrinter::printCost(Cost cost, bool isInTotal) {
  constexpr double nanosecondsInMicrosecond = 1000;
  auto all = std::max<std::uint64_t>(profile.total.instructions, 1);
  out << llvm::format_decimal(static_cast<std::int64_t>(cost.instructions),
                              width);
  if (isInTotal)
    out << llvm::format("%8.1f", 100 * static_cast<double>(cost.instructions) /
                                     static_cast<double>(all));
  else
    out.indent(8);
  if (profile.hasTime)
    out << llvm::format("%14.1f", static_cast<double>(cost.nanoseconds) /
                                      nanosecondsInMicrosecond);
}

std::string TablePrinter::lineOf(ProgramAddress place) const {
  SourceLine source = program.userLine(place);
  if (!source)
    return program.isSystem(place) ? "system code" : "";
  return oneLine(program.lines().files[source.file]) + ":" +
         std::to_string(source.line);
}

void TablePrinter::printRoutines() {
  Rows rows;
  for (const auto &[entry, routine] : profile.routines) {
    Cost &own = rows.emplace_back(entry, Cost()).second;
    for (auto [place, cost] : routine.costs)
      own += cost;
  }
  sortByCost(rows);
  printHeading("  with callees         calls  routine");
  for (auto [entry, own] : rows) {
    const Profile::Routine &routine = profile.routines.at(entry);
    printCost(own);
    std::string line = lineOf(entry);
    out << llvm::right_justify(std::to_string(routine.inclusive.instructions),
                               width)
        << llvm::right_justify(std::to_string(routine.entries), width) << "  "
        << oneLine(program.nameOf(entry))
        << (line.empty() ? "" : " (" + line + ")") << '\n';
  }
  printCost(profile.total);
  out << "  in all\n";
  if (profile.waiting.instructions != 0) {
    printCost(profile.waiting, false);
    out << "  waiting for a key, apart from the above\n";
  }
}

/// Where there are no lines, each instruction stands for one.
void TablePrinter::printLines() {
  Rows rows;
  std::map<std::string, std::size_t> rowOfLine;
  for (const auto &[entry, routine] : profile.routines) {
    for (auto [place, cost] : routine.costs) {
      std::string line = lineOf(place);
      auto [row, isNew] = rowOfLine.try_emplace(
          line.empty() ? program.describe(place) : line, rows.size());
      if (isNew)
        rows.emplace_back(place, Cost());
      rows[row->second].second += cost;
    }
  }
  sortByCost(rows);
  rows.resize(std::min(rows.size(), linesShown));
  printHeading("  line");
  for (auto [place, cost] : rows) {
    printCost(cost);
    Location at = program.location(program.userLine(place));
    out << "  "
        << (lineOf(place).empty() ? program.describe(place) : lineOf(place));
    if (at.length != 0)
      out << "  " << llvm::StringRef(at.text).substr(at.column - 1, at.length);
    out << '\n';
  }
}

} // namespace

void writeCallgrind(const Profile &profile, const Program &program,
                    llvm::raw_ostream &out) {
  CallgrindWriter(profile, program, out).write();
}

void printProfileTable(const Profile &profile, const Program &program,
                       llvm::raw_ostream &out) {
  TablePrinter printer(profile, program, out);
  printer.printRoutines();
  out << '\n';
  printer.printLines();
}

} // namespace fanfold
