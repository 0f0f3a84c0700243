// One source as it was last assembled: its messages, its index and its module.
#pragma once

#include "Documents.h"
#include "PositionMap.h"

#include "fanfold/Asm/Assembler.h"

namespace fanfold::lsp {

class Unit {
public:
  using Span = SourceIndex::Span;
  using Name = SourceIndex::Name;
  using Occurrence = SourceIndex::Occurrence;

  /// What units are assembled with.
  struct Context {
    Documents &documents;
    std::string runtimeDirectory;
    DiagnosticOptions diagnostics{};
  };

  Unit(llvm::ArrayRef<InputFile> sources, AssemblerOptions options,
       const Context &context);

  std::string path; ///< Of the first source.
  std::optional<Model> model;
  SourceIndex index; ///< Its files have absolute names, without "..".
  std::vector<Diagnostic> diagnostics;
  Module module;
  bool hasErrors = false;
  Stamps stamps; ///< Of all that it read.

  /// Even after errors, it offers its globals to the others.
  Module moduleToLink() const;

  std::optional<std::uint32_t> findFile(llvm::StringRef file) const;
  const std::string &pathOf(const Span &span) const {
    return index.files[span.file].name;
  }
  /// `line` is from 1. Empty past the end.
  llvm::StringRef lineText(std::uint32_t file, std::uint32_t line) const;
  std::uint32_t lineCount(std::uint32_t file) const {
    return lineStarts(file).size();
  }
  Range rangeOf(const Span &span) const;
  /// The other way: an empty span.
  Span spanAt(std::uint32_t file, Position position) const;
  /// From its first character that is not blank, to its last before a comment.
  Span statementSpan(std::uint32_t file, std::uint32_t line) const;
  llvm::ArrayRef<Occurrence> occurrencesIn(std::uint32_t file,
                                           std::uint32_t firstLine,
                                           std::uint32_t lastLine) const;
  /// Where a name is defined, in order of place.
  std::vector<Span> definitionsOf(std::uint32_t name) const;

private:
  const std::vector<std::uint32_t> &lineStarts(std::uint32_t file) const;
  const PositionMap &positionMap(std::uint32_t file) const;

  const Documents &documents;
  mutable std::map<std::uint32_t, PositionMap> positionMaps;
  mutable std::map<std::uint32_t, std::vector<std::uint32_t>> lineTables;
};

/// The operator of a statement, which follows any labels, and the text after
/// it.
std::pair<llvm::StringRef, llvm::StringRef>
splitOperator(llvm::StringRef statement);

/// Without "." and "..".
std::string normalPath(llvm::StringRef path);

} // namespace fanfold::lsp
