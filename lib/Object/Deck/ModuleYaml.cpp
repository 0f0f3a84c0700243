// One mapping describes both directions. Addresses and words are octal, IDs and
// line numbers decimal, and whatever has its usual value can be left out. The
// line table and ESD are mapped first, so that each later entry is checked as
// it is read and a mistake is reported at its own line.
#include "fanfold/Object/ModuleYaml.h"

#include "ModuleCheck.h"
#include "fanfold/Support/Octal.h"
#include "fanfold/Support/SourceText.h"

#include "llvm/ADT/StringExtras.h"
#include "llvm/Support/SourceMgr.h"
#include "llvm/Support/YAMLTraits.h"

namespace fanfold {
namespace {

template <std::uint32_t Max> struct Octal {
  std::uint32_t value = 0;
  bool operator==(const Octal &) const = default;
};
using OctalByte = Octal<0377>;
using OctalWord = Octal<0177777>;

struct Context {
  std::optional<ModuleCheck> check;
};

const std::optional<ModuleCheck> &checkOf(llvm::yaml::IO &io) {
  return static_cast<Context *>(io.getContext())->check;
}

template <std::uint32_t Max = 0177777, typename T>
void mapOctal(llvm::yaml::IO &io, const char *key, T &field,
              bool showZero = true) {
  Octal<Max> number{field};
  if (showZero)
    io.mapOptional(key, number);
  else
    io.mapOptional(key, number, Octal<Max>{});
  field = static_cast<T>(number.value);
}

/// Runs a check only when reading, and only on what has been read whole.
std::string validated(llvm::yaml::IO &io,
                      llvm::function_ref<Flaw(const ModuleCheck &)> check) {
  return checkOf(io) ? check(*checkOf(io)).value_or("") : "";
}

void mapTextBytes(llvm::yaml::IO &io, Bytes &text);

} // namespace
} // namespace fanfold

LLVM_YAML_IS_FLOW_SEQUENCE_VECTOR(fanfold::OctalByte)
LLVM_YAML_IS_FLOW_SEQUENCE_VECTOR(fanfold::OctalWord)
LLVM_YAML_IS_FLOW_SEQUENCE_VECTOR(fanfold::RldTerm)
LLVM_YAML_IS_SEQUENCE_VECTOR(fanfold::EsdEntry)
LLVM_YAML_IS_SEQUENCE_VECTOR(fanfold::TxtRecord)
LLVM_YAML_IS_SEQUENCE_VECTOR(fanfold::RldEntry)
LLVM_YAML_IS_SEQUENCE_VECTOR(fanfold::Assertion)
LLVM_YAML_IS_SEQUENCE_VECTOR(fanfold::LocalSymbol)
LLVM_YAML_IS_SEQUENCE_VECTOR(fanfold::MacroExpansion)
LLVM_YAML_IS_SEQUENCE_VECTOR(fanfold::LineEntry)
LLVM_YAML_IS_SEQUENCE_VECTOR(fanfold::LocalLabel)

namespace llvm::yaml {

using namespace fanfold;

template <std::uint32_t Max> struct ScalarTraits<Octal<Max>> {
  static void output(const Octal<Max> &number, void *, raw_ostream &out) {
    out << octal(number.value, Max == 0377 ? 3 : 6);
  }
  static StringRef input(StringRef text, void *, Octal<Max> &number) {
    number.value = parseOctal(text).value_or(Max + 1);
    if (number.value <= Max)
      return {};
    return Max == 0377 ? "expected an octal byte, 0 to 377"
                       : "expected an octal word, 0 to 177777";
  }
  static QuotingType mustQuote(StringRef) { return QuotingType::None; }
};

template <> struct ScalarTraits<SegmentAttributes> {
  static void output(const SegmentAttributes &attributes, void *,
                     raw_ostream &out) {
    out << attributes.text();
  }
  static StringRef input(StringRef text, void *, SegmentAttributes &a) {
    const std::tuple<bool &, StringRef, StringRef> choices[] = {
        {a.readOnly, "RO", "RW"},   {a.data, "D", "I"},
        {a.global, "GBL", "LCL"},   {a.relocatable, "REL", "ABS"},
        {a.overlaid, "OVR", "CON"}, {a.saved, "SAV", "NOSAV"}};
    for (StringRef piece : split(text, ',')) {
      std::string word = piece.trim().upper();
      const auto *choice = find_if(choices, [&](const auto &c) {
        return word == std::get<1>(c) || word == std::get<2>(c);
      });
      if (choice == std::end(choices))
        return "expected attributes of .PSECT, such as 'RO,D,GBL,REL,OVR'";
      std::get<0>(*choice) = word == std::get<1>(*choice);
    }
    return {};
  }
  static QuotingType mustQuote(StringRef) { return QuotingType::Single; }
};

/// An enumerator by its name, in either letter case. LLVM's own traits would
/// not say which names there are.
template <typename Enum, Enum Last> struct NamedTraits {
  static void output(const Enum &value, void *, raw_ostream &out) {
    out << nameOf(value);
  }
  static StringRef input(StringRef text, void *, Enum &value) {
    for (Byte code = 0; code <= static_cast<Byte>(Last); ++code)
      if (text.equals_insensitive(nameOf(static_cast<Enum>(code)))) {
        value = static_cast<Enum>(code);
        return {};
      }
    return ScalarTraits<Enum>::expected;
  }
  static QuotingType mustQuote(StringRef) { return QuotingType::None; }
};

template <> struct ScalarTraits<EsdType> : NamedTraits<EsdType, EsdType::ER> {
  static constexpr StringRef expected = "expected SD, LD or ER";
};

template <>
struct ScalarTraits<Assertion::Condition>
    : NamedTraits<Assertion::Condition, Assertion::Condition::GE> {
  static constexpr StringRef expected = "expected EQ, NE, GT, LE, LT or GE";
};

template <>
struct ScalarTraits<RldTerm::Op>
    : NamedTraits<RldTerm::Op, RldTerm::Op::Complement> {
  static constexpr StringRef expected =
      "expected add, subtract, multiply, divide, and, or, xor, negate or "
      "complement";
};

template <> struct MappingTraits<SourceLine> {
  static constexpr bool flow = true;
  static void mapping(IO &io, SourceLine &source) {
    io.mapOptional("file", source.file, 0U);
    io.mapRequired("line", source.line);
    io.mapOptional("expansion", source.expansion, 0U);
  }
};

template <> struct MappingTraits<EsdEntry> {
  static constexpr bool flow = true;
  static void mapping(IO &io, EsdEntry &entry) {
    io.mapRequired("type", entry.type);
    io.mapRequired("name", entry.name);
    io.mapOptional("id", entry.id, absoluteId);
    if (entry.type == EsdType::SD) {
      mapOctal<addressSpaceSize>(io, "length", entry.value);
      SegmentAttributes usual;
      if (entry.name == absoluteSegmentName)
        usual = absoluteAttributes;
      io.mapOptional("attributes", entry.attributes, usual);
    } else {
      if (entry.type == EsdType::LD)
        mapOctal(io, "offset", entry.value);
      else
        mapOctal(io, "common", entry.value, false);
      io.mapOptional("weak", entry.weak, false);
    }
    io.mapOptional("source", entry.source, SourceLine{});
  }
};

template <> struct MappingTraits<RldTerm> {
  static constexpr bool flow = true;
  static void mapping(IO &io, RldTerm &term) {
    io.mapOptional("op", term.op, RldTerm::Op::Push);
    if (term.op != RldTerm::Op::Push)
      return;
    io.mapOptional("id", term.id, absoluteId);
    mapOctal(io, "addend", term.addend, term.id == absoluteId);
  }
};

template <> struct MappingTraits<RldEntry> {
  static constexpr bool flow = true;
  static void mapping(IO &io, RldEntry &entry) {
    bool isLimit = entry.kind == RldEntry::Kind::Limit;
    mapOctal(io, "at", entry.at);
    io.mapOptional("limit", isLimit, false);
    if (isLimit) {
      entry.kind = RldEntry::Kind::Limit;
      return;
    }
    io.mapOptional("expression", entry.expression);
    if (entry.expression.empty()) {
      io.mapOptional("id", entry.id, absoluteId);
      mapOctal(io, "addend", entry.addend, false);
    } else {
      entry.kind = RldEntry::Kind::Complex;
    }
    io.mapOptional("pc-relative", entry.pcRelative, false);
    io.mapOptional("byte", entry.isByte, false);
  }
};

template <> struct MappingTraits<TxtRecord> {
  static void mapping(IO &io, TxtRecord &txt) {
    io.mapRequired("id", txt.segment);
    mapOctal(io, "offset", txt.offset);
    mapTextBytes(io, txt.bytes);
    io.mapOptional("rld", txt.rld);
  }
  static std::string validate(IO &io, TxtRecord &txt) {
    return validated(io, [&](const ModuleCheck &check) {
      for (const RldEntry &entry : txt.rld)
        if (Flaw flaw = check.relocation(entry, txt))
          return flaw;
      return check.text(txt);
    });
  }
};

template <> struct MappingTraits<EndRecord> {
  static constexpr bool flow = true;
  static void mapping(IO &io, EndRecord &end) {
    io.mapOptional("id", end.segment, absoluteId);
    if (!io.outputting())
      end.offset = 0;
    mapOctal(io, "offset", end.offset);
  }
  static std::string validate(IO &io, EndRecord &end) {
    return validated(
        io, [&](const ModuleCheck &check) { return check.place(end.segment); });
  }
};

template <> struct MappingTraits<Assertion> {
  static void mapping(IO &io, Assertion &assertion) {
    io.mapRequired("condition", assertion.condition);
    io.mapRequired("expression", assertion.expression);
    io.mapOptional("message", assertion.message, std::string());
    io.mapOptional("source", assertion.source, SourceLine{});
  }
  static std::string validate(IO &io, Assertion &assertion) {
    return validated(io, [&](const ModuleCheck &check) {
      return check.assertion(assertion);
    });
  }
};

template <> struct MappingTraits<LocalSymbol> {
  static constexpr bool flow = true;
  static void mapping(IO &io, LocalSymbol &symbol) {
    io.mapRequired("name", symbol.name);
    io.mapOptional("id", symbol.segment, absoluteId);
    mapOctal(io, "offset", symbol.value);
  }
  static std::string validate(IO &io, LocalSymbol &symbol) {
    return validated(io, [&](const ModuleCheck &check) {
      return check.place(symbol.segment);
    });
  }
};

template <> struct MappingTraits<MacroExpansion> {
  static constexpr bool flow = true;
  static void mapping(IO &io, MacroExpansion &expansion) {
    io.mapRequired("macro", expansion.macro);
    io.mapRequired("call", expansion.call);
  }
};

template <> struct MappingTraits<LineEntry> {
  static constexpr bool flow = true;
  static void mapping(IO &io, LineEntry &entry) {
    io.mapRequired("id", entry.segment);
    mapOctal(io, "offset", entry.address);
    mapOctal(io, "size", entry.size);
    MappingTraits<SourceLine>::mapping(io, entry.source);
    io.mapOptional("code", entry.isCode, false);
    io.mapOptional("words", entry.isWords, false);
    io.mapOptional("block", entry.block, 0U);
  }
};

template <> struct MappingTraits<LocalLabel> {
  static constexpr bool flow = true;
  static void mapping(IO &io, LocalLabel &label) {
    io.mapRequired("name", label.name);
    io.mapOptional("block", label.block, 0U);
    io.mapRequired("id", label.segment);
    mapOctal(io, "offset", label.address);
  }
};

template <> struct MappingTraits<LineTable> {
  static void mapping(IO &io, LineTable &table) {
    io.mapOptional("files", table.files);
    io.mapOptional("expansions", table.expansions);
    io.mapOptional("entries", table.entries);
    io.mapOptional("labels", table.labels);
    io.mapOptional("hashes", table.hashes);
  }
  static std::string validate(IO &, LineTable &table) {
    bool known = all_of(table.entries, [&](const LineEntry &entry) {
      return table.contains(entry.source);
    });
    for (auto [earlier, expansion] : enumerate(table.expansions))
      known &=
          table.contains(expansion.call) && expansion.call.expansion <= earlier;
    return known ? ""
                 : "a line names a file or an earlier expansion that the line "
                   "table lacks";
  }
};

template <> struct MappingTraits<fanfold::Module> {
  static void mapping(IO &io, fanfold::Module &module) {
    constexpr unsigned version = 2;
    unsigned given = version;
    io.mapOptional("version", given);
    if (given == 0 || given > version)
      io.setError("this Fanfold reads versions 1 and 2 of modules in YAML");
    io.mapOptional("module", module.name);
    io.mapOptional("ident", module.ident, std::string());
    io.mapOptional("esd", module.esd);
    if (!io.outputting())
      readDictionaries(io, module);
    io.mapOptional("txt", module.txt);
    io.mapOptional("end", module.end, EndRecord{});
    io.mapOptional("assertions", module.assertions);
    io.mapOptional("locals", module.locals);
    if (io.outputting())
      io.mapOptional("lines", module.lines, LineTable{});
  }

  static void readDictionaries(IO &io, fanfold::Module &module) {
    io.mapOptional("lines", module.lines);
    EsdId next = 1;
    for (EsdEntry &entry : module.esd)
      if (entry.type != EsdType::LD) {
        entry.id = entry.id == absoluteId ? next : entry.id;
        ++next;
      }
    auto &check = static_cast<Context *>(io.getContext())->check;
    if (Flaw flaw = check.emplace(module).esdAndLines())
      io.setError(*flaw);
  }
};

} // namespace llvm::yaml

namespace fanfold {
namespace {

/// The text is its `words` and then its `bytes`.
void mapTextBytes(llvm::yaml::IO &io, Bytes &text) {
  std::vector<OctalWord> words;
  std::vector<OctalByte> bytes;
  ByteReader in(text);
  while (in.remaining() >= 2)
    words.push_back({in.word()});
  if (!in.atEnd())
    bytes.push_back({in.byte()});
  io.mapOptional("words", words);
  io.mapOptional("bytes", bytes);
  text.clear();
  for (OctalWord word : words)
    ByteWriter(text).word(word.value);
  for (OctalByte byte : bytes)
    ByteWriter(text).byte(byte.value);
}

/// Passes on the parser's first complaint; the rest only follow from it.
struct ErrorReporter {
  llvm::StringRef file;
  Diagnostics &diags;
  bool reported = false;

  static void handle(const llvm::SMDiagnostic &problem, void *context) {
    auto &self = *static_cast<ErrorReporter *>(context);
    if (!std::exchange(self.reported, true))
      self.diags.error({self.file.str(),
                        static_cast<unsigned>(std::max(problem.getLineNo(), 0)),
                        static_cast<unsigned>(problem.getColumnNo() + 1), 1,
                        problem.getLineContents().str()},
                       problem.getMessage());
  }
};

/// LLVM's reader recurses without a limit, so the depth is bounded beforehand.
bool isShallow(llvm::yaml::Stream &stream, llvm::yaml::Node *node,
               unsigned depth) {
  constexpr unsigned maxDepth = 16;
  if (node && depth > maxDepth) {
    stream.printError(node, "this is nested more deeply than any module");
    return false;
  }
  if (auto *items = llvm::dyn_cast_or_null<llvm::yaml::SequenceNode>(node))
    for (llvm::yaml::Node &item : *items)
      if (!isShallow(stream, &item, depth + 1))
        return false;
  if (auto *pairs = llvm::dyn_cast_or_null<llvm::yaml::MappingNode>(node))
    for (llvm::yaml::KeyValueNode &pair : *pairs)
      if (!isShallow(stream, pair.getKey(), depth + 1) ||
          !isShallow(stream, pair.getValue(), depth + 1))
        return false;
  return !stream.failed();
}

bool isWellFormed(llvm::StringRef text, ErrorReporter &reporter) {
  llvm::SourceMgr sources;
  sources.setDiagHandler(ErrorReporter::handle, &reporter);
  llvm::yaml::Stream stream(text, sources);
  for (llvm::yaml::Document &document : stream)
    if (!isShallow(stream, document.getRoot(), 0))
      return false;
  return !stream.failed();
}

} // namespace

bool looksLikeModuleYaml(llvm::StringRef bytes) {
  // Most files show by their first character that they need not be decoded.
  constexpr std::size_t sampleSize = 128;
  std::string sample = readSourceText(bytes.take_front(sampleSize));
  if (llvm::StringRef first = llvm::StringRef(sample).ltrim().take_front();
      !llvm::StringRef("#-%evm").contains(first))
    return false;
  std::string storage;
  llvm::StringRef text = readSourceText(bytes, storage);
  while ((text = text.ltrim()).starts_with("#"))
    text = text.split('\n').second;
  if (text.starts_with("---") || text.starts_with("%YAML"))
    return true;
  // Each of these keys could also be the first label of a source file.
  llvm::StringRef key = text.take_front(sizeof "version").split(':').first;
  return key == "esd" ||
         ((key == "version" || key == "module") && text.contains("\nesd:"));
}

std::string writeModuleYaml(const Module &module) {
  constexpr int wrapColumn = 100;
  std::string text;
  llvm::raw_string_ostream stream(text);
  Context context;
  Module copy = module;
  llvm::yaml::Output out(stream, &context, wrapColumn);
  out << copy;
  return text;
}

std::optional<std::vector<Module>> readModuleYaml(const InputFile &file,
                                                  Diagnostics &diags) {
  std::string text = readSourceText(file.text);
  if (std::optional<std::size_t> stray = findNonUtf8(text)) {
    unsigned line = llvm::StringRef(text).take_front(*stray).count('\n') + 1;
    diags.error({file.name.str(), line},
                "YAML must be in UTF-8, but the byte " +
                    octal(static_cast<Byte>(text[*stray]), 3) +
                    " on this line is in another encoding, such as KOI8-R or "
                    "Latin-1; convert the file with iconv");
    return std::nullopt;
  }
  ErrorReporter reporter{file.name, diags};
  std::vector<Module> modules;
  if (isWellFormed(text, reporter)) {
    Context context;
    llvm::yaml::Input in(text, &context, ErrorReporter::handle, &reporter);
    for (; !in.error() && in.setCurrentDocument(); in.nextDocument()) {
      llvm::yaml::EmptyContext none;
      llvm::yaml::yamlize(in, modules.emplace_back(), true, none);
    }
    if (!in.error() && !modules.empty())
      return modules;
  }
  if (!reporter.reported)
    diags.error(inFile(file.name), "the YAML holds no module");
  return std::nullopt;
}

} // namespace fanfold
