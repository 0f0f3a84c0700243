// Every step opens the disk in memory, does its one thing, and writes the whole
// image back if that changed it.

#include "fanfold/Driver/Disk.h"

#include "fanfold/Driver/FileKind.h"
#include "fanfold/Support/Octal.h"

#include "llvm/ADT/StringExtras.h"
#include "llvm/ADT/StringMap.h"
#include "llvm/Support/FormatVariadic.h"
#include "llvm/Support/GlobPattern.h"
#include "llvm/Support/MathExtras.h"
#include "llvm/Support/Path.h"

#include <map>

namespace fanfold {
namespace {

using llvm::StringRef;

struct Selected {
  unsigned partition;
  VolumeFile file;
  std::string spelling; ///< As it was asked for, if that was by its name.
};

/// A name without a type may be asked for with its dot.
bool matches(const llvm::GlobPattern &glob, const Selected &each) {
  return glob.match(each.spelling) ||
         (each.file.name.words[2] == 0 && glob.match(each.spelling + "."));
}

class OpenDisk {
public:
  OpenDisk(Environment &env, const DiskSettings &settings)
      : env(env), settings(settings) {}

  bool openForReading() { return open(env.files.read(settings.image), false); }
  /// Opens one volume.
  bool openForChange() {
    return open(env.files.readForUpdate(settings.image), true) &&
           volume().checkExtent();
  }
  void create();
  void save();

  Volume &volume() { return *volumes.begin()->second; }
  std::vector<Selected> select(llvm::ArrayRef<std::string> patterns) const;
  void remove(const VolumeFile &file);
  void put();

  /// By the number of their partition.
  std::map<unsigned, std::unique_ptr<Volume>> volumes;
  FileSystem system = FileSystem::Rt11;
  std::vector<unsigned> partitions = {0};

private:
  bool open(const std::optional<InputFile> &file, bool isForChange);
  void reportMissing(StringRef pattern) const;
  Bytes contentsToStore(const InputFile &file) const;

  Environment &env;
  const DiskSettings &settings;
  std::optional<Disk> disk;
};

bool OpenDisk::open(const std::optional<InputFile> &file, bool isForChange) {
  if (file)
    disk = Disk::open(*file, env.diags);
  if (!disk)
    return false;
  std::optional<FileSystem> found = findFileSystem(*disk);
  if (found != FileSystem::Rt11 && found != FileSystem::Xxdp) {
    FileKind kind = identifyFile(*file).kind;
    bool isImage = isDisk(kind) || kind == FileKind::MagneticTape ||
                   kind == FileKind::Compressed;
    env.diags.error(inFile(file->name),
                    "this is " + describeKind(kind) +
                        ", not an RT-11 volume or one of XXDP; " +
                        (isImage ? adviceFor(kind)
                                 : "the image comes first, and ff-disk create "
                                   "makes one"));
    return false;
  }
  system = *found;
  partitions = findPartitions(*disk, system);
  std::vector<unsigned> wanted = partitions;
  if (settings.partition || isForChange)
    wanted = {settings.partition.value_or(partitions.front())};
  if (!llvm::is_contained(partitions, wanted.front())) {
    env.diags.error(
        inFile(file->name),
        llvm::formatv("partition {0} has no volume; the image has "
                      "one in partition {1:$[, ]}",
                      wanted.front(),
                      llvm::make_range(partitions.begin(), partitions.end())));
    return false;
  }
  for (unsigned partition : wanted)
    if (auto volume = Volume::open(*disk, system, partition, env.diags))
      volumes.emplace(partition, std::move(volume));
  return !volumes.empty();
}

void OpenDisk::create() {
  constexpr std::size_t filesPerSegment = 64;
  std::size_t needed =
      llvm::divideCeil(settings.operands.size(), filesPerSegment);
  Word segments = settings.segments.value_or(std::clamp<std::size_t>(
      needed, settings.medium->segments, maxDirectorySegments));
  system = settings.system;
  disk.emplace(*settings.medium, settings.image);
  volumes.emplace(0, Volume::create(*disk, system, segments, env.diags));
}

void OpenDisk::save() {
  if (env.diags.hasErrors() || !volume().finish())
    return;
  if (std::optional<Bytes> image = disk->file(env.diags))
    env.files.write(settings.image, *image, OutputKind::Volume);
}

void OpenDisk::reportMissing(StringRef pattern) const {
  SpellingSuggester suggester(pattern.upper());
  for (const auto &[partition, volume] : volumes)
    for (const VolumeFile &file : volume->files())
      suggester.consider(file.name.text());
  std::string message = "there is no file " + pattern.str();
  if (volumes.size() < partitions.size())
    message += " in partition " + std::to_string(volumes.begin()->first) +
               "; --partition N chooses another";
  else if (suggester.best().empty())
    message += "; ff-disk list shows the files";
  env.diags.error(inFile(settings.image), message + suggester.hint());
}

/// The files that the patterns name, each once. Reports those that name none.
std::vector<Selected>
OpenDisk::select(llvm::ArrayRef<std::string> patterns) const {
  std::vector<Selected> all;
  for (const auto &[partition, volume] : volumes)
    for (const VolumeFile &file : volume->files())
      all.push_back({partition, file, file.name.text()});
  if (patterns.empty())
    return all;
  std::vector<Selected> selected;
  std::set<const Selected *> seen;
  for (StringRef pattern : patterns) {
    std::string text = pattern.upper();
    std::ranges::replace(text, '%', '?');
    std::optional<llvm::GlobPattern> glob =
        llvm::expectedToStdOptional(llvm::GlobPattern::create(text));
    bool isFound = false;
    for (const Selected &each : all) {
      if (!glob || !matches(*glob, each))
        continue;
      isFound = true;
      if (!seen.insert(&each).second)
        continue;
      selected.push_back(each);
      if (pattern.equals_insensitive(each.spelling))
        selected.back().spelling = pattern;
    }
    if (!isFound)
      reportMissing(pattern);
  }
  return selected;
}

void OpenDisk::remove(const VolumeFile &file) {
  if (file.isProtected && !env.files.isForced)
    env.diags.error(inFile(settings.image),
                    file.name.text() + " is protected; --force overrides that");
  volume().remove(file.name);
}

Bytes withCrLf(StringRef text) {
  Bytes bytes;
  for (char c : text) {
    if (c == '\n' && (bytes.empty() || bytes.back() != '\r'))
      bytes.push_back('\r');
    bytes.push_back(c);
  }
  return bytes;
}

Bytes withLfAndNoPadding(ByteView blocks) {
  Bytes bytes;
  for (char c : llvm::toStringRef(blocks).rtrim('\0')) {
    if (c == '\n' && !bytes.empty() && bytes.back() == '\r')
      bytes.pop_back();
    bytes.push_back(c);
  }
  return bytes;
}

Bytes OpenDisk::contentsToStore(const InputFile &file) const {
  if (settings.text)
    return withCrLf(file.text);
  if (file.text.count("\r\n") < file.text.count('\n') &&
      identifyFile(file).kind == FileKind::Text)
    env.diags.warning(lineEndsWarning, inFile(file.name),
                      "this text is stored as it is, with lines that end in LF "
                      "alone; --text adds the CR that " +
                          nameOf(system) + " expects");
  return file.bytes().vec();
}

void OpenDisk::put() {
  llvm::StringMap<std::string> stored;
  for (const std::string &path : settings.operands) {
    std::optional<InputFile> file = env.files.read(path);
    if (!file)
      continue;
    StringRef wanted = settings.name.empty() ? llvm::sys::path::filename(path)
                                             : StringRef(settings.name);
    std::optional<Rt11FileName> name = Rt11FileName::parse(wanted);
    if (!name) {
      env.diags.error(inFile(path), wanted + " is no name for " +
                                        nameOf(system) +
                                        ", which allows six letters or digits "
                                        "and a type of three; give another "
                                        "with --as NAME.TYP");
      continue;
    }
    if (auto [first, isNew] = stored.try_emplace(name->text(), path); !isNew) {
      env.diags.error(inFile(path), "this and " + first->second +
                                        " would both be " + name->text());
      continue;
    }
    VolumeFile added{.name = *name, .date = settings.date};
    for (const VolumeFile &old : volume().files()) {
      if (old.name != *name)
        continue;
      added.isContiguous = old.isContiguous;
      remove(old);
    }
    if (!volume().add(added, contentsToStore(*file)))
      return;
  }
}

void printFile(const VolumeFile &file, llvm::raw_ostream &out) {
  std::string line = llvm::formatv(
      "{0,-10} {1,6} {2,6}  {3,-10}  {4}{5}", file.name.text(), file.blocks,
      file.firstBlock, file.date, file.isProtected ? "protected" : "",
      file.isContiguous ? "contiguous" : "");
  out << StringRef(line).rtrim() << '\n';
}

} // namespace

void createDisk(Environment &env, const DiskSettings &settings) {
  OpenDisk disk(env, settings);
  disk.create();
  disk.put();
  disk.save();
}

void listDisk(Environment &env, const DiskSettings &settings) {
  OpenDisk disk(env, settings);
  if (!disk.openForReading())
    return;
  std::vector<Selected> selected = disk.select(settings.operands);
  for (const auto &[partition, volume] : disk.volumes) {
    if (disk.partitions != std::vector{0U})
      env.out << "partition " << partition << ":\n";
    StringRef heading = "name       blocks  first  date\n";
    for (const Selected &each : selected) {
      if (each.partition != partition)
        continue;
      env.out << std::exchange(heading, "");
      printFile(each.file, env.out);
    }
    env.out << (disk.system == FileSystem::Xxdp ? "XXDP, " : "")
            << volume->summary() << '\n';
    env.out.flush();
    volume->checkExtent();
  }
}

void putOnDisk(Environment &env, const DiskSettings &settings) {
  if (OpenDisk disk(env, settings); disk.openForChange()) {
    disk.put();
    disk.save();
  }
}

void getFromDisk(Environment &env, const DiskSettings &settings) {
  OpenDisk disk(env, settings);
  if (!disk.openForReading())
    return;
  std::vector<Copy> copies;
  llvm::StringMap<unsigned> partitionOf;
  for (const auto &[partition, file, spelling] :
       disk.select(settings.operands)) {
    if (auto [first, isNew] =
            partitionOf.try_emplace(file.name.text(), partition);
        !isNew && first->second != partition)
      return env.diags.error(
          inFile(settings.image),
          file.name.text() + " is in partitions " + llvm::Twine(first->second) +
              " and " + llvm::Twine(partition) + "; choose with --partition N");
    Bytes data = disk.volumes[partition]->read(file).value_or(Bytes{});
    if (settings.output.empty() || copies.empty())
      copies.push_back(
          {settings.output.empty() ? spelling : settings.output, {}});
    llvm::append_range(copies.back().data,
                       settings.text ? withLfAndNoPadding(data) : data);
  }
  if (!env.diags.hasErrors())
    env.files.writeCopies(copies);
}

void deleteFromDisk(Environment &env, const DiskSettings &settings) {
  if (OpenDisk disk(env, settings); disk.openForChange()) {
    for (const Selected &each : disk.select(settings.operands))
      disk.remove(each.file);
    disk.save();
  }
}

void squeezeDisk(Environment &env, const DiskSettings &settings) {
  if (OpenDisk disk(env, settings);
      disk.openForChange() && disk.volume().squeeze())
    disk.save();
}

} // namespace fanfold
