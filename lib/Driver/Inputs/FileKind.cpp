// Formats with a signature come first, then disks, then text. A disk goes
// before an a.out, since UNIX's boot block is one. What is left has no mark of
// its own, so each such format weighs what the file offers for it, and firm
// evidence for any goes before weak evidence for all. A file's name counts only
// as weak evidence.

#include "fanfold/Driver/FileKind.h"

#include "fanfold/Image/BkFile.h"
#include "fanfold/Image/M9312.h"
#include "fanfold/Image/ProgramFile.h"
#include "fanfold/Image/RomFiles.h"
#include "fanfold/Image/SavEvidence.h"
#include "fanfold/Load/Executable.h"
#include "fanfold/Object/AOut.h"
#include "fanfold/Object/MacroLibrary.h"
#include "fanfold/Object/ObjectLibrary.h"
#include "fanfold/Tape/BootDisk.h"
#include "fanfold/Tape/Cards.h"
#include "fanfold/Tape/Deposit.h"
#include "fanfold/Tape/Loadable.h"
#include "fanfold/Tape/SourceTape.h"
#include "fanfold/Tape/TapeEvidence.h"
#include "fanfold/Volume/Volume.h"

#include "llvm/ADT/StringExtras.h"
#include "llvm/Support/MathExtras.h"

namespace fanfold {
namespace {

using enum FileKind;
using llvm::StringRef;

struct KindText {
  StringRef name;
  StringRef advice;
};

KindText textOf(FileKind kind) {
  constexpr StringRef linked = "ff-sim runs it, and ff-tape converts it";
  constexpr StringRef foreign =
      "Fanfold reads RT-11's and XXDP's volumes, and xferx reads most others";
  switch (kind) {
  case Empty:
    return {"an empty file", "make it again"};
  case Text:
    return {"text", "a source needs 'fanfold build', and a card deck must be "
                    "saved as UTF-8 or ASCII"};
  case SourceTape:
    return {"a source tape", "ff-as assembles it"};
  case Object:
    return {"an object module", "give it to ff-link"};
  case ObjectLibrary:
    return {"a library of object modules", "give it to ff-link"};
  case MacroLibrary:
    return {"a macro library", "give it to ff-as with -m"};
  case ExecutableLibrary:
    return {"an executable library", "name it with --xl"};
  case BlankTape:
    return {"blank tape", "it holds nothing but zeros"};
  case Sound:
    return {"a sound recording", "use the program that it was made from"};
  case Compressed:
    return {"a compressed file", "unzip or gunzip it first"};
  case Rt11Volume:
    return {"an RT-11 disk image",
            "'ff-disk list' shows its files, and "
            "'ff-sim --disk FILE --boot rk' boots an RK05"};
  case XxdpVolume:
    return {"an XXDP disk image",
            "'ff-disk list' shows its files, and 'ff-disk get' copies them"};
  case Dos11Volume:
    return {"a DOS-11 disk image", foreign};
  case Files11Volume:
    return {"a Files-11 disk image, of RSX or VMS", foreign};
  case RstsVolume:
    return {"a RSTS/E disk image", foreign};
  case UnixVolume:
    return {"a UNIX disk image", foreign};
  case MagneticTape:
    return {"the image of a magnetic tape", "xferx reads most kinds"};
  case BootDisk:
    return {"a disk image that boots a program",
            "'ff-sim --disk FILE --boot rk' runs it"};
  case OtherDisk:
    return {"a disk image with no file system that Fanfold knows",
            "xferx reads many others, and 'ff-sim --disk FILE --boot rk' boots "
            "an RK05"};
  case ProgramFile:
    return {"a program file", linked};
  case AOut:
    return {"a linked a.out", linked};
  case Cards:
    return {"a card deck", linked};
  case SimhScript:
    return {"a SIMH script", linked};
  case PaperTape:
    return {"a paper tape", linked};
  case Sav:
    return {"a SAV image", linked};
  case Bk:
    return {"a BK-0010 file", linked};
  case IntelHex:
    return {"Intel HEX", linked};
  case M9312Prom:
    return {"the dump of an M9312's PROM", linked};
  case Raw:
  case Unknown:
    break;
  }
  return {"a binary file of no known format",
          "if it is raw memory, give its address with --base ADDR, and if it "
          "is a badly damaged tape, add --input-format=lda"};
}

/// One that is cut short is taken for linked, as any reader will say the same.
FileKind kindOfAOut(const InputFile &file) {
  Diagnostics unseen;
  std::optional<aout::File> parts = aout::parse(file, unseen);
  return parts && !parts->isLinked() ? Object : AOut;
}

std::optional<FileKind> bySignature(const InputFile &file) {
  ByteView bytes = file.bytes();
  if (isProgramFile(bytes))
    return ProgramFile;
  if (isExecutableLibrary(bytes))
    return ExecutableLibrary;
  if (isObjectLibrary(bytes))
    return ObjectLibrary;
  if (isMacroLibrary(bytes))
    return MacroLibrary;
  if (std::optional<ObjectFormat> format = identifyObject(bytes))
    return format == ObjectFormat::AOut ? kindOfAOut(file) : Object;
  for (StringRef magic : {"\x1F\x8B\x08", "PK\x03\x04", "\x28\xB5\x2F\xFD",
                          "\xFD\x37zXZ", "BZh91AY"})
    if (file.text.starts_with(magic))
      return Compressed;
  if (file.text.starts_with("RIFF") && file.text.substr(8).starts_with("WAVE"))
    return Sound;
  return std::nullopt;
}

/// Text may be in any encoding, between blank tape, and have the odd control
/// character. But a tape's block could not begin in it.
bool isText(const InputFile &file) {
  constexpr std::size_t sampleSize = 4096;
  constexpr std::size_t headerSize = 0400;
  StringRef bytes = file.text;
  if (bytes.starts_with("\xFF\xFE") || bytes.starts_with("\xFE\xFF"))
    return !bytes.take_front(sampleSize).drop_back(2).contains({"\0\0\0", 3});
  // A small program can be little else than its messages, but for its header.
  if (bytes.take_front(headerSize).contains('\0') &&
      (examineSav(file.bytes()).strength == Evidence::Firm ||
       examineBkFile(file.bytes()) == Evidence::Firm))
    return false;
  StringRef sample = bytes.trim('\0').ltrim('\351').take_front(sampleSize);
  std::size_t strays = 0;
  char before = '\n';
  for (char c : sample) {
    strays += c == '\0' ? llvm::isPrint(before)
                        : static_cast<Byte>(c) < ' ' && !llvm::isSpace(c);
    before = c;
  }
  return sample.find_if(llvm::isSpace) != StringRef::npos &&
         strays <= 1 + (sample.size() - sample.count('\0')) / 50 &&
         !bytes.substr(bytes.find('\1')).contains({"\1\0", 2});
}

/// SIMH stores a record between two copies of its length, of 32 bits each.
bool isMagneticTape(ByteView bytes) {
  constexpr std::size_t shortestRecord = 14;
  std::size_t length = wordAt(bytes, 0);
  std::size_t end = 4 + llvm::alignTo(length, 2);
  return length >= shortestRecord && wordAt(bytes, 2) == 0 &&
         end + 8 <= bytes.size() &&
         bytes.slice(end, 4) == bytes.take_front(4) &&
         wordAt(bytes, end + 6) == 0 && bytes.size() > 2 * diskBlockSize;
}

/// Sizes that no program or tape is likely to have.
bool hasSizeOfDisk(std::size_t size) {
  constexpr std::size_t largestProgram = std::size_t{512} << 10;
  return possibleLayouts(size).front().medium ||
         (size > largestProgram && size % diskBlockSize == 0);
}

std::optional<FileKind> kindOfDisk(const InputFile &file) {
  if (!file.text.contains('\0'))
    return std::nullopt;
  Diagnostics unseen;
  std::optional<Disk> disk = Disk::open(file, unseen);
  if (std::optional<FileSystem> system =
          disk ? findFileSystem(*disk) : std::nullopt)
    return static_cast<FileKind>(static_cast<int>(Rt11Volume) +
                                 static_cast<int>(*system));
  if (isBootDisk(file.bytes()))
    return BootDisk;
  // An ImageDisk file or SIMH's footer leaves no doubt.
  if (!disk || disk->size() != file.text.size() ||
      (aout::hasHeader(file.bytes()) && hasSizeOfDisk(file.text.size())))
    return OtherDisk;
  return std::nullopt;
}

Identity byEvidence(const InputFile &file) {
  ByteView bytes = file.bytes();
  TapeScan scan = scanTape(bytes);
  Evidence tape = examineTape(scan, bytes);
  Evidence sav = examineSav(bytes).strength;
  Evidence bk = examineBkFile(bytes);
  bool isNamedSav = file.name.ends_with_insensitive(".sav");
  // Disks and programs can hold tapes, and tapes hold anything.
  if (tape == Evidence::Firm && isMostlyTape(scan) &&
      !possibleLayouts(bytes.size()).front().medium)
    return {PaperTape};
  if (sav == Evidence::Firm)
    return {Sav};
  if (hasSizeOfDisk(bytes.size()))
    return {OtherDisk};
  if (bk == Evidence::Firm)
    return {Bk};
  if (sav == Evidence::Weak)
    return {Sav, "block 0 describes it only in part, so the start address in "
                 "word 40 may be none"};
  if (isNamedSav &&
      (tape != Evidence::Firm || bytes.size() % diskBlockSize == 0))
    return {Sav, "only its name says so, and the start address in word 40 may "
                 "be none"};
  if (tape == Evidence::Firm)
    return {PaperTape};
  if (bk == Evidence::Weak)
    return {Bk, "it is longer than its header says"};
  if (isSourceTape(bytes))
    return {SourceTape};
  if (tape == Evidence::Weak)
    return {PaperTape, "it only begins like one"};
  return {};
}

} // namespace

Identity identifyFile(const InputFile &file) {
  if (file.text.find_first_not_of('\0') == StringRef::npos)
    return {file.text.empty() ? Empty : BlankTape};
  std::optional<FileKind> signature = bySignature(file);
  if (signature && !aout::hasHeader(file.bytes()))
    return {*signature};
  if (std::optional<FileKind> disk = kindOfDisk(file))
    return {*disk};
  if (signature)
    return {*signature};
  if (isMagneticTape(file.bytes()) &&
      examineSav(file.bytes()).strength != Evidence::Firm)
    return {MagneticTape};
  if (isCardDeck(file.text))
    return {Cards};
  if (isSimhScript(file.text))
    return {SimhScript};
  if (isIntelHex(file.text))
    return {IntelHex};
  if (isM9312Dump(file.bytes()))
    return {M9312Prom};
  if (isText(file))
    return {isSourceTape(file.bytes()) ? SourceTape : Text};
  if (file.text.size() > maxLoadableSize)
    return {hasSizeOfDisk(file.text.size()) ? OtherDisk : Unknown};
  return byEvidence(file);
}

StringRef describeKind(FileKind kind) { return textOf(kind).name; }

StringRef adviceFor(FileKind kind) { return textOf(kind).advice; }

void reportWrongKind(const InputFile &file, FileKind kind, StringRef wanted,
                     Diagnostics &diags) {
  auto [name, advice] = textOf(kind);
  if (kind == Empty)
    diags.error(inFile(file.name), "the file is empty");
  else if (kind == Unknown)
    diags.error(inFile(file.name),
                "not " + wanted + ", but " + name + "; " + advice);
  else
    diags.error(inFile(file.name),
                "this is " + name + ", not " + wanted + "; " + advice);
}

} // namespace fanfold
