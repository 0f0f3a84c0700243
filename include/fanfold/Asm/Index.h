// What the assembler understood of its source, for an editor: each name with
// the places where it is written, and what each statement generated.
#pragma once

#include "fanfold/Asm/Dialect.h"
#include "fanfold/ISA/Instruction.h"
#include "fanfold/Object/Module.h"

namespace fanfold {

struct SourceIndex {
  /// Part of one line. A column counts the bytes of the line in `File::text`.
  struct Span {
    std::uint32_t file = 0;
    std::uint32_t line = 0;   ///< From 1.
    std::uint32_t column = 0; ///< From 0.
    std::uint32_t length = 0;

    auto operator<=>(const Span &) const = default;
  };

  struct File {
    std::string name;
    std::string text; ///< As readSourceText gives it.
  };

  struct Name {
    enum class Kind : std::uint8_t {
      Label,
      LocalLabel,
      Assigned,
      Macro,
      Undefined, ///< External, or written only in lines that are skipped.
    };

    Kind kind = Kind::Undefined;
    std::string name{}; ///< In capitals, with only the characters that count.
    bool isGlobal = false; ///< Exported or imported.
    bool isRegister = false;
    /// At the end of the assembly, from the start of `segment`.
    std::optional<Word> value{};
    EsdId segment = absoluteId;
    bool isRelocatable = false;
    std::uint32_t block = 0; ///< Of a local label, from 1.
    /// The line that first defines it, even if a macro made up its spelling.
    Span origin{};
  };

  /// A name in a macro's body or argument is found where it was typed.
  struct Occurrence {
    Span span;
    std::uint32_t name; ///< An index into `names`.
    bool isDefinition;

    auto operator<=>(const Occurrence &) const = default;
  };

  /// A file's name in an .INCLUDE, .LIBRARY or .INCBIN.
  struct Inclusion {
    Span span;
    std::string path;
  };

  /// One that generated or reserved bytes, or a label or assignment in a macro.
  struct Statement {
    std::uint32_t file = 0;
    std::uint32_t line = 0;  ///< For a macro's, that of the outermost call.
    std::string expansion{}; ///< Its text, if it came from a macro.
    EsdId segment = absoluteId;
    Word address = 0;
    Word size = 0;
    bool isCode = false;
  };

  std::vector<File> files;
  std::vector<Name> names;
  std::vector<Occurrence> occurrences; ///< Sorted.
  std::vector<Inclusion> inclusions;
  std::vector<Statement> statements; ///< In the order of assembly.
  /// The macros that an .MCALL could have fetched from a library that was read.
  std::vector<std::string> libraryMacros;
  Dialect dialect = Dialect::Dec;
  bool hasLongNames = false;
  bool hasEnd = false; ///< It reached an .END, as a whole module does.
};

struct DirectiveHelp {
  std::string_view name;
  std::string_view operands;
  std::string_view purpose;
};

std::vector<DirectiveHelp> directiveHelp(Dialect dialect = Dialect::Dec);

} // namespace fanfold
