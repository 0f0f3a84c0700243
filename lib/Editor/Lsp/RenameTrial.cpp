// No list of rules foresees every way in which a new name can change a program:
// a macro's parameter can capture it, an option can name the old one, a library
// can define either. So the edits are tried, on a copy, and the results
// compared.

#include "Features.h"

#include "fanfold/Image/ProgramFile.h"

using llvm::StringRef;

namespace fanfold::lsp {
namespace {

/// All that a rename must leave as it is.
struct Outcome {
  std::vector<Bytes> products;
  std::vector<std::string> errors;

  explicit Outcome(const Project &project) {
    for (const Unit *unit : project.units) {
      addErrors(unit->diagnostics);
      for (const TxtRecord &record : unit->module.txt)
        products.push_back(record.bytes);
    }
    for (const Program &program : project.programs) {
      addErrors(program.diagnostics);
      if (program.image)
        products.push_back(writeProgramFile(*program.image));
    }
  }

  void addErrors(llvm::ArrayRef<Diagnostic> diagnostics) {
    for (const Diagnostic &diagnostic : diagnostics)
      if (diagnostic.severity == Severity::Error)
        errors.push_back(diagnostic.message);
  }
};

void applyEdits(Documents &trial, Documents &present, const Edits &edits) {
  // From the end, so that each leaves the positions of the rest as they are.
  for (const auto &[range, text] : llvm::reverse(edits)) {
    std::string uri = uriOfPath(range.path);
    if (!trial.all().contains(range.path))
      trial.open(uri, present.shownText(range.path).value_or(""), 0);
    trial.replace(range, text);
  }
}

} // namespace

std::optional<std::string> tryEdits(Workspace &workspace, const Edits &edits) {
  Documents trial(&workspace.documents.files());
  applyEdits(trial, workspace.documents, edits);
  for (const auto &[folder, project] : workspace.projects) {
    if (llvm::none_of(trial.all(), [&project = project](const auto &edited) {
          return project.unitReading(edited.first);
        }))
      continue;
    Project changed(folder, trial, workspace.host);
    changed.update();
    for (const Unit *unit : project.units)
      if (!project.programOf(*unit))
        changed.addLoneSource(unit->path);
    Outcome before(project);
    Outcome after(changed);
    if (after.errors.size() > before.errors.size()) {
      auto fresh = llvm::find_if(after.errors, [&](const std::string &error) {
        return !llvm::is_contained(before.errors, error);
      });
      return "after this rename the program would not build: " +
             (fresh == after.errors.end() ? after.errors.back() : *fresh);
    }
    if (after.products != before.products ||
        after.errors.size() != before.errors.size())
      return "this rename would change the program, as one of the two names "
             "also means something to a macro, a library or an option";
  }
  return std::nullopt;
}

} // namespace fanfold::lsp
