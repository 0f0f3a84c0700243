// The reader of GNU as's language, as version 2.40 has it for pdp11-aout. It
// makes the module that the reader of a.out objects would make of GNU's output.
#pragma once

#include "Assembly.h"
#include "Gnu/Cursor.h"

#include "fanfold/Object/AOut.h"

#include <map>

namespace fanfold::assembler::gnu {

struct GnuAssembly;

/// The value of an expression. GNU as works on 64 bits.
struct Term {
  int64_t number = 0;
  /// What `number` is relative to. Its offset is the low word of `number`.
  Value value{};
  /// Set if the value is an undefined symbol's plus `number`.
  const Identifier *unknown = nullptr;
  /// It depends on a symbol that this pass has not defined yet.
  bool isForward = false;

  /// Whether a later pass may find another value.
  bool isUnsettled() const { return isForward || value.isUndefined(); }

  static Term constant(int64_t number) {
    return {number, Value::fromWide(static_cast<int32_t>(number))};
  }
  static Term of(const Value &value) { return {value.offset, value}; }
};

struct GnuDirective {
  enum class Kind : uint8_t {
    Plain,
    Data,        ///< What it generates gets an entry in the line table.
    Conditional, ///< It is read even while lines are being skipped.
  };

  std::string_view name;
  /// `variant` tells apart the directives that share a function.
  void (*assemble)(GnuAssembly &as, int variant);
  int variant;
  Kind kind;
  std::string_view operands;
  std::string_view purpose;
};

llvm::ArrayRef<GnuDirective> controlDirectives();
llvm::ArrayRef<GnuDirective> dataDirectives();
llvm::ArrayRef<GnuDirective> macroDirectives();
llvm::ArrayRef<GnuDirective> sectionDirectives();

/// What the first word of a statement can mean. Letter case does not count.
struct Operation {
  const GnuDirective *directive = nullptr;
  const Instruction *instruction = nullptr;
  Identifier *macro = nullptr; ///< It has a macro only while that is defined.
};

/// A symbol that is given its value by =, .set or their kin.
struct Variable {
  Term current{};
  /// A use before any assignment gets the value of the first one.
  Term first{};
  /// The text after .eqv, which is worked out anew at each use.
  llvm::StringRef equation{};
};

struct OpenConditional {
  Place place;
  size_t depth; ///< That of the input where it began.
  bool isActive;
  bool wasTaken; ///< No later branch of it is to be assembled.
  bool hasElse = false;
};

/// A section holds its subsections in the order of their numbers.
struct Subsection {
  /// From the sizes that the pass before has found.
  uint32_t start = 0;
  uint32_t size = 0;
};
using SubsectionId = std::pair<uint32_t, int64_t>;

/// Of the labels that share a number, such as 1 or 1$.
struct NumberedCount {
  size_t defined = 0;
  uint32_t block = 0; ///< The local symbol block of the last.
};

/// What begins anew with each pass.
struct PassState {
  SubsectionId subsection{};
  std::map<uint32_t, uint32_t> alignments{}; ///< The largest, by section.
  std::vector<OpenConditional> conditionals{};
  /// By the same key as `numberedLabels`.
  llvm::DenseMap<uint64_t, NumberedCount> numberedSeen{};
  llvm::StringMap<Word> commons{}; ///< The size of each common symbol.
  bool isInComment = false;
  bool hasAlternateMacros = false;
  /// Lines are passed over while the input is at least this deep.
  std::optional<size_t> exitDepth{};
  uint32_t macroCalls = 0;
  uint32_t generatedLabels = 0;
  /// The source and line that the compiler's stabs have named last.
  std::optional<uint32_t> stabFile{};
  std::optional<Place> stabLine{};
  std::optional<aout::StabFiles> stabFiles{};
};

struct GnuAssembly final : Assembly {
  explicit GnuAssembly(const Request &request);

  void assemblePass() override;
  void finishModule(Module &module) override;

  // Statement.cpp
  void assembleLine();
  /// Moves to the next line, past any comment that is still open.
  bool nextLine();
  /// Moves to the next statement of the line, if it has one.
  bool nextStatement();
  Operation *findOperation(llvm::StringRef name);
  bool isSkipping() const {
    return !state.conditionals.empty() && !state.conditionals.back().isActive;
  }
  /// Reports that `what` should be under the cursor.
  void expected(const llvm::Twine &what);
  void expect(char c) {
    if (!cursor.consume(c))
      expected("'" + llvm::Twine(c) + "'");
  }
  llvm::StringRef expectName();

  // Expression.cpp
  Term readTerm();
  /// Reads a constant that may depend on symbols further on.
  int64_t readConstant();
  /// Reads a constant that the text so far must give, as a condition is.
  int64_t readKnownConstant();
  /// Warns if the value does not fit in `bytes`, and cuts it short.
  Value narrow(const Term &term, unsigned bytes, llvm::StringRef range);
  /// Reads a decimal number in the floating-point format of `words` words.
  uint64_t readFloat(unsigned words);

  // Symbols.cpp
  Term valueOf(llvm::StringRef name);
  Term valueOfNumbered(llvm::StringRef spelling, uint64_t number);
  void defineLabel(llvm::StringRef name);
  void assign(llvm::StringRef name, bool isEquation);
  bool isDefined(llvm::StringRef name);

  // Instructions.cpp
  void enterInstructions();
  void assembleInstruction(const Instruction &instruction);

  // Data.cpp
  /// Reads a string and returns its bytes, with the escapes worked out.
  std::string readString();
  /// Generates `count` bytes, which repeat `pattern`.
  void fill(int64_t count, llvm::ArrayRef<Byte> pattern = {0});
  void setLocation(const Term &target, Byte filler, llvm::StringRef range);

  // Sections.cpp
  void startSections();
  void enterSubsection(SubsectionId id);
  void finishSections();

  // Macros.cpp
  void callMacro(const Identifier &identifier);
  /// Has the rest of the line read after the input that is pushed next.
  void deferRestOfLine();

  Cursor cursor;
  PassState state;
  llvm::StringMap<Operation> operations;
  std::deque<Instruction> extraInstructions;
  llvm::DenseMap<const Identifier *, Variable> variables;
  /// The key is twice the number, plus one for a label with a dollar sign.
  llvm::DenseMap<uint64_t, std::vector<Symbol>> numberedLabels;
  std::map<SubsectionId, Subsection> subsections;
  uint32_t dataSection = 0;
  uint32_t bssSection = 0;
  /// The sources that stabs name, whose text is not read.
  llvm::StringMap<uint32_t> stabSources;
  /// These bound the work of one statement's expressions.
  unsigned nesting = 0;
  unsigned equationUses = 0;
};

/// The blank section takes this name, as an a.out has no other.
constexpr uint32_t textSection = blankSection;

} // namespace fanfold::assembler::gnu
