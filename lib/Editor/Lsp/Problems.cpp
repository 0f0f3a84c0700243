// The linker knows a line but no column, and gives one message for all the uses
// of a global. Here each of those lines gets the message, on the global's name.

#include "Problems.h"

#include "fanfold/Editor/Framing.h"

#include "llvm/ADT/StringExtras.h"

using llvm::StringRef;

namespace fanfold::lsp {
namespace {

using Kind = Unit::Name::Kind;

class Collector {
public:
  Collector(Workspace &workspace, const Project &project, Problems &problems)
      : workspace(workspace), project(project), problems(problems) {}

  void collect() {
    for (const Diagnostic &diagnostic : project.projectFileDiagnostics)
      add(convert(diagnostic, nullptr, project.projectFile));
    for (const Unit *unit : project.units)
      for (const Diagnostic &diagnostic : unit->diagnostics)
        add(convert(diagnostic, unit, unit->path));
    for (const Program &program : project.programs)
      for (const Diagnostic &diagnostic : program.diagnostics)
        addFromLinker(diagnostic, program);
  }

private:
  /// Nothing for a place that an editor cannot open.
  std::optional<Range> rangeOf(const Location &at, const Unit *unit) {
    std::string path = normalPath(at.file);
    if (path == project.projectFile)
      return Range{path, std::max(at.line, 1U) - 1, 0, 1000};
    if (!unit || !unit->findFile(path))
      unit = project.unitReading(path);
    if (!unit || !unit->findFile(path) ||
        (path != unit->path && !workspace.documents.files().exists(path)))
      return std::nullopt;
    std::uint32_t file = *unit->findFile(path);
    StringRef text = unit->lineText(file, at.line);
    // The columns of an expanded line are not those of the macro's own.
    if (at.column == 0 || !StringRef(at.text).equals_insensitive(text))
      return unit->rangeOf(unit->statementSpan(file, std::max(at.line, 1U)));
    return unit->rangeOf({file, at.line, at.column - 1, at.length});
  }

  Problem convert(const Diagnostic &diagnostic, const Unit *unit,
                  const std::string &fallback) {
    std::optional<Range> range = rangeOf(diagnostic.at, unit);
    Problem problem{range.value_or(Range{fallback}), diagnostic.severity,
                    diagnostic.message, diagnostic.name};
    if (!range && !diagnostic.at.file.empty())
      problem.message = diagnostic.at.file + ": " + problem.message;
    for (const auto &[at, message] : diagnostic.notes) {
      // Advice stands at the fault itself, and shows no line.
      bool isAdvice = at.column != 0 && at.text.empty();
      if (std::optional<Range> place =
              isAdvice ? std::nullopt : rangeOf(at, unit))
        problem.related.push_back({*place, message});
      else
        problem.message += '\n' + message;
    }
    for (const auto &[at, replacement, title] : diagnostic.fixes)
      if (std::optional<Range> place = rangeOf(at, unit))
        problem.fixes.push_back({*place, replacement, title});
    return problem;
  }

  /// Several units can read one file, and a macro can repeat one fault.
  void add(Problem problem) {
    if (seen.emplace(problem.range, problem.message).second)
      problems[problem.range.path].push_back(std::move(problem));
  }

  /// Moves a problem onto a global that both its line and its message name.
  bool narrowToGlobal(Problem &problem, const Program &program) const {
    llvm::SmallVector<StringRef> words;
    llvm::SplitString(problem.message, words, " ,:;?\n");
    const Unit *unit = project.unitReading(problem.range.path);
    if (!unit)
      return false;
    Unit::Span place = unit->spanAt(*unit->findFile(problem.range.path),
                                    {problem.range.line, problem.range.begin});
    for (const Unit::Occurrence &at :
         unit->occurrencesIn(place.file, place.line, place.line)) {
      const Unit::Name &name = unit->index.names[at.name];
      if (!name.isGlobal || !llvm::is_contained(words, name.name))
        continue;
      problem.range = unit->rangeOf(at.span);
      if (!program.globals.contains(name.name) && name.kind == Kind::Undefined)
        problem.missingGlobal = name.name;
      return true;
    }
    return false;
  }

  /// A misspelt operator is also an undefined global, which is not news.
  void addUnlessKnown(Problem problem) {
    if (llvm::none_of(problems[problem.range.path], [&](const Problem &known) {
          return known.range == problem.range &&
                 known.severity <= problem.severity;
        }))
      add(std::move(problem));
  }

  void addFromLinker(const Diagnostic &diagnostic, const Program &program) {
    bool hasProjectFile =
        workspace.documents.files().exists(project.projectFile);
    Problem problem =
        convert(diagnostic, nullptr,
                hasProjectFile ? project.projectFile
                               : normalPath(program.inputs.front()));
    if (problem.range.path == project.projectFile || diagnostic.at.line == 0)
      return add(std::move(problem));
    narrowToGlobal(problem, program);
    addUnlessKnown(problem);
    for (const Problem::Related &other : problem.related) {
      Problem copy{other.range,
                   problem.severity,
                   problem.message,
                   problem.name,
                   {{problem.range, diagnostic.message}}};
      if (narrowToGlobal(copy, program))
        addUnlessKnown(std::move(copy));
    }
  }

  Workspace &workspace;
  const Project &project;
  Problems &problems;
  std::set<std::pair<Range, std::string>> seen;
};

/// Another module may have the name without sharing it, or it may be misspelt.
std::vector<Problem::Fix> fixesForMissingGlobal(const Cursor &cursor,
                                                const Problem &problem) {
  const std::string &wanted = problem.missingGlobal;
  std::vector<Problem::Fix> fixes;
  SpellingSuggester spelling(wanted);
  for (const Unit *unit : cursor.project.peersOf(cursor.unit))
    for (const Unit::Name &name : unit->index.names) {
      if (name.kind != Kind::Label && name.kind != Kind::Assigned)
        continue;
      if (name.isGlobal || unit == &cursor.unit)
        spelling.consider(name.name);
      else if (name.name == wanted)
        fixes.push_back(
            {unit->rangeOf(name.origin), "\t.GLOBL\t" + wanted + '\n',
             "Make " + wanted + " global in module " + unit->module.name});
    }
  if (!spelling.best().empty())
    fixes.push_back({problem.range, spelling.best().str(),
                     "Change to " + spelling.best().str()});
  return fixes;
}

} // namespace

json::Object Problem::toJson(const Documents &documents) const {
  json::Object result{{"range", range.toJson()},
                      {"severity", static_cast<int>(severity) + 1},
                      {"source", "fanfold"},
                      {"message", toUtf8(message)}};
  if (!name.empty())
    result["code"] = name;
  json::Array notes;
  for (const Related &note : related)
    notes.push_back(json::Object{{"location", documents.location(note.range)},
                                 {"message", toUtf8(note.message)}});
  if (!notes.empty())
    result["relatedInformation"] = std::move(notes);
  return result;
}

Problems findProblems(Workspace &workspace) {
  Problems problems;
  for (const auto &[folder, project] : workspace.projects)
    Collector(workspace, project, problems).collect();
  return problems;
}

json::Array quickFixes(Workspace &workspace, const std::string &path,
                       std::uint32_t firstLine, std::uint32_t lastLine) {
  json::Array actions;
  Problems problems = findProblems(workspace);
  for (Problem &problem : problems[path]) {
    if (problem.range.line < firstLine || problem.range.line > lastLine)
      continue;
    if (std::optional<Cursor> cursor =
            workspace.cursorAt(path, {problem.range.line, 0});
        cursor && !problem.missingGlobal.empty())
      problem.fixes = fixesForMissingGlobal(*cursor, problem);
    for (const auto &[range, replacement, title] : problem.fixes)
      actions.push_back(json::Object{
          {"title", toUtf8(title)},
          {"kind", "quickfix"},
          {"diagnostics", json::Array{problem.toJson(workspace.documents)}},
          {"edit",
           json::Object{
               {"changes",
                json::Object{{workspace.documents.uriOf(range.path),
                              json::Array{textEdit(range, replacement)}}}}}}});
  }
  return actions;
}

} // namespace fanfold::lsp
