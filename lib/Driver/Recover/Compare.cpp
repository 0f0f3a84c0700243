// Compares all that two files hold of a program: each part of a tape, and what
// follows the program in its file.
#include "fanfold/Recover/Compare.h"
#include "fanfold/Driver/Recover.h"
#include "fanfold/Tape/Report.h"

#include "llvm/Support/raw_ostream.h"

namespace fanfold {
namespace {

ByteView withoutFinalZeros(ByteView data) {
  while (!data.empty() && data.back() == 0)
    data = data.drop_back();
  return data;
}

/// Many tapes end in stray holes, so what follows the last block counts only if
/// both have something there.
bool printAppendedData(const Loadable &first, const Loadable &second,
                       llvm::raw_ostream &out) {
  const bool areTapes =
      !first.afterBlocks.empty() && !second.afterBlocks.empty();
  const ByteView a =
      withoutFinalZeros(areTapes ? first.afterBlocks : first.rest);
  const ByteView b =
      withoutFinalZeros(areTapes ? second.afterBlocks : second.rest);
  if (a == b)
    return false;
  const bool isVirtual = first.hasVirtualOverlays || second.hasVirtualOverlays;
  out << (isVirtual ? "the virtual overlays" : "the data after the program")
      << ": " << plural(a.size(), "byte") << " in " << first.name << ", "
      << b.size() << " in " << second.name;
  if (!a.empty() && !b.empty())
    out << ", which first differ at byte "
        << std::ranges::mismatch(a, b).in1 - a.begin();
  out << '\n';
  return true;
}

} // namespace

ImageOrigin originOf(const Loadable &program) {
  if (program.isRt11Image())
    return ImageOrigin::Rt11;
  const bool isDump = program.format == LoadableFormat::Raw ||
                      program.format == LoadableFormat::IntelHex ||
                      program.isM9312Dump();
  return isDump ? ImageOrigin::Dump : ImageOrigin::Tape;
}

bool printDifferences(const Loadable &first, const Loadable &second,
                      llvm::raw_ostream &out) {
  const std::vector<Image> a = first.parts();
  const std::vector<Image> b = second.parts();
  bool differ = a.size() != b.size();
  if (differ)
    out << first.name << " has " << plural(a.size(), "part") << ", and "
        << second.name << " has " << b.size() << '\n';
  for (std::size_t i = 0; i < std::min(a.size(), b.size()); ++i) {
    const std::string part =
        a.size() + b.size() > 2 ? ", part " + std::to_string(i + 1) : "";
    differ |=
        printDifferences({a[i], originOf(first), first.name + part},
                         {b[i], originOf(second), second.name + part}, out);
  }
  return printAppendedData(first, second, out) || differ;
}

bool compareFiles(Environment &env, llvm::StringRef first,
                  llvm::StringRef second, const InputSettings &settings) {
  // A damaged copy is still compared: that shows which bytes to mend.
  std::vector<Loadable> programs;
  for (const llvm::StringRef path : {first, second}) {
    const std::optional<InputFile> file = env.files.read(path);
    if (!file)
      return true;
    // A dump can be compared with a tape, which knows its own address.
    InputSettings own = settings;
    if (const FileKind kind = identifyFile(*file).kind;
        !own.kind && identifyFile(*file).doubt.empty() &&
        llvm::is_contained({FileKind::PaperTape, FileKind::ProgramFile,
                            FileKind::Cards, FileKind::Sav},
                           kind))
      own.base = own.dataBase = std::nullopt;
    std::optional<Loadable> program = readInput(*file, own, env.diags);
    if (!program || !checkRecoverySize(*program, env.diags))
      return true;
    if (program->scan)
      reportDamage(*program->scan, program->name, env.diags);
    programs.push_back(std::move(*program));
  }
  for (const unsigned side : {0, 1}) {
    Loadable &program = programs[side];
    const Loadable &other = programs[1 - side];
    // A dump has no start address of its own to compare.
    if (program.format == LoadableFormat::Raw)
      program.image.transfer = other.image.transfer;
    if (!program.afterBlocks.empty() && other.afterBlocks.empty())
      env.diags.remark(inFile(program.name),
                       "only this tape has frames after its last block (" +
                           llvm::Twine(program.afterBlocks.size()) +
                           "), which the loader does not read");
  }
  return printDifferences(programs[0], programs[1], env.out);
}

bool checkRecoverySize(const Loadable &program, Diagnostics &diags) {
  constexpr std::size_t mostParts = 64;
  constexpr std::size_t mostOverlayBytes = std::size_t{1} << 20;
  constexpr std::size_t mostOverlays = 1023;
  const auto parts = static_cast<std::size_t>(
      llvm::count_if(program.tape.blocks, std::mem_fn(&Block::isEnd)));
  std::size_t bytes = 0;
  for (const Segment &segment : program.image.segments)
    bytes += segment.extent.size;
  if (parts > mostParts)
    diags.error(inFile(program.name), "the tape has " + plural(parts, "part") +
                                          ", past the limit of " +
                                          llvm::Twine(mostParts));
  else if (bytes > mostOverlayBytes ||
           program.image.segments.size() - 1 > mostOverlays)
    diags.error(inFile(program.name),
                "the program has " +
                    plural(program.image.segments.size() - 1, "overlay") +
                    " of " + plural(bytes, "byte") + ", past the limit of " +
                    llvm::Twine(mostOverlays) + " overlays or 1 MiB");
  else
    return true;
  return false;
}

} // namespace fanfold
