// The evidence must be strong, since a wrong guess would stop a rebuild.

#include "EarlierFile.h"

#include "fanfold/Driver/FileKind.h"
#include "fanfold/Object/MacroLibrary.h"
#include "fanfold/Object/ObjectFile.h"
#include "fanfold/Object/ObjectLibrary.h"
#include "fanfold/Volume/Volume.h"

#include "llvm/ADT/StringExtras.h"
#include "llvm/Support/Path.h"

namespace fanfold {
namespace {

using llvm::StringRef;

/// How much of each end of a file is looked at.
constexpr std::size_t sampleSize = 4096;

bool isBinary(StringRef text) {
  return text.take_front(sampleSize).contains('\0');
}

bool hasSourceName(StringRef name) {
  constexpr std::array<llvm::StringLiteral, 9> extensions = {
      ".mac", ".pal", ".m11", ".asm", ".inc", ".s", ".c", ".h", ".project"};
  return name.ends_with_insensitive(".test.yaml") ||
         llvm::is_contained(extensions,
                            llvm::sys::path::extension(name).lower());
}

/// The first word outside a comment, in capitals, of the first line that has
/// one, or of the last.
std::string firstWord(StringRef text, bool ofLastLine) {
  while (!text.empty()) {
    std::size_t lastLine = ofLastLine ? text.rfind('\n') + 1 : 0;
    auto [line, after] = text.drop_front(lastLine).split('\n');
    if (StringRef word = llvm::getToken(line.split(';').first).first;
        !word.empty())
      return word.upper();
    text = ofLastLine ? text.take_front(std::max<std::size_t>(lastLine, 1) - 1)
                      : after;
  }
  return "";
}

/// A listing has these words too, but after a heading and before a summary.
bool readsLikeSource(StringRef text) {
  if (isBinary(text))
    return false;
  return llvm::is_contained({".TITLE", ".MACRO", ".MCALL"},
                            firstWord(text.take_front(sampleSize), false)) ||
         firstWord(text.take_back(sampleSize), true) == ".END";
}

} // namespace

bool isLibrary(const InputFile &file) {
  return isObjectLibrary(file.bytes()) || isMacroLibrary(file.bytes());
}

std::optional<std::string> findLoss(const InputFile &earlier,
                                    OutputKind output) {
  auto unless = [&](OutputKind same, StringRef description) {
    return output == same ? std::nullopt : std::optional(description.str());
  };
  if (earlier.text.empty())
    return std::nullopt;
  FileKind kind = identifyFile(earlier).kind;
  if ((isDisk(kind) && kind != FileKind::BootDisk && !isEmptyVolume(earlier)) ||
      kind == FileKind::MagneticTape || kind == FileKind::Compressed)
    return describeKind(kind).str() +
           (kind == FileKind::Rt11Volume || kind == FileKind::XxdpVolume
                ? " that has files"
                : "");
  if (output == OutputKind::Volume && !isDisk(kind) &&
      kind != FileKind::BlankTape)
    return describeKind(kind).str();
  if (isLibrary(earlier))
    return unless(OutputKind::Library, "a library");
  std::optional<ObjectFormat> object = identifyObject(earlier.bytes());
  if (object && object != ObjectFormat::Yaml)
    return unless(OutputKind::Object, "an object file");
  if (object || hasSourceName(earlier.name) || readsLikeSource(earlier.text))
    return unless(OutputKind::Source, "a source file");
  // A program in the form of text, such as a script, is no more than a report.
  if (output != OutputKind::Program && output != OutputKind::Volume &&
      isKnownProduct(kind) && isBinary(earlier.text))
    return "a program, tape or disk";
  return std::nullopt;
}

} // namespace fanfold
