// Names are matched against the folder's listing, so nothing that a program
// says is ever taken for a path.

#include "fanfold/Rt11/FolderDisk.h"

#include "fanfold/Support/Radix50.h"

#include "llvm/ADT/STLExtras.h"
#include "llvm/ADT/StringExtras.h"
#include "llvm/Support/MathExtras.h"

#include <ranges>

namespace fanfold {
namespace {

using Answer = FolderDisk::Answer;

/// The disk remembers this much of the files that a program has used, and
/// counts each as at least the second size.
constexpr std::size_t recentBytes = std::size_t{64} << 20;
constexpr std::size_t leastRecentBytes = recentBytes / 256;

/// Files of these types are never text, whatever bytes they happen to hold.
bool hasBinaryType(const Rt11FileName &name) {
  return llvm::is_contained<std::initializer_list<llvm::StringRef>>(
      {"BIN", "DSK", "LDA", "MLB", "OBJ", "REL", "SAV", "SML", "STB", "SYS"},
      unpackRadix50(name.words[2]));
}

FileContents padded(Bytes stored, Bytes blocks) {
  blocks.resize(llvm::alignTo(blocks.size(), diskBlockSize));
  const bool isSame = blocks == stored;
  auto shared = std::make_shared<const Bytes>(std::move(stored));
  return {shared,
          isSame ? shared : std::make_shared<const Bytes>(std::move(blocks))};
}

/// Radix-50 can also spell blanks, dots and wildcards.
bool isPlainName(const Rt11FileName &name) {
  return Rt11FileName::parse(name.text()) == name;
}

Answer outcome(const Folder::Failure &error, const llvm::Twine &deed) {
  if (!error)
    return {};
  return {Answer::Failed, {}, ("cannot " + deed + ": " + *error).str()};
}

std::vector<std::string> sortedNames(Folder &folder) {
  std::vector<std::string> names = folder.names();
  llvm::sort(names);
  return names;
}

} // namespace

FileContents FileContents::verbatim(Bytes stored) {
  Bytes blocks = stored;
  return padded(std::move(stored), std::move(blocks));
}

Answer FolderDisk::ask(llvm::function_ref<Answer()> question) {
  if (!folder)
    return {Answer::Missing,
            {},
            "the program asked for a file, and has no disk; name a folder with "
            "--dir"};
  if (isReplaying()) {
    const auto logged = log.find(state.questions++);
    return logged == log.end() ? Answer{} : logged->second;
  }
  Answer answer = question();
  if (answer != Answer{})
    log[state.questions] = answer;
  answered = ++state.questions;
  return answer;
}

void FolderDisk::forgetFuture() {
  answered = state.questions;
  log.erase(log.lower_bound(answered), log.end());
}

FileContents FolderDisk::recentContents(const Rt11FileName &name) const {
  for (const auto &[known, contents] : state.recent)
    if (known == name)
      return contents;
  return {};
}

/// With no contents, this forgets the file.
void FolderDisk::remember(const Rt11FileName &name,
                          const FileContents &contents) {
  std::erase_if(state.recent,
                [&](const auto &entry) { return entry.first == name; });
  if (contents.blocks)
    state.recent.emplace_back(name, contents);
  std::size_t bytes = 0;
  const auto excess =
      llvm::find_if(llvm::reverse(state.recent), [&](const auto &entry) {
        bytes += std::max(entry.second.blocks->size(), leastRecentBytes);
        return bytes > recentBytes;
      });
  state.recent.erase(state.recent.begin(), excess.base());
}

/// Upper case sorts first, so RT-11's own spelling wins over the others.
std::optional<std::string> FolderDisk::find(const Rt11FileName &name) const {
  for (std::string &candidate : sortedNames(*folder))
    if (Rt11FileName::parse(candidate) == name)
      return std::move(candidate);
  return std::nullopt;
}

Answer FolderDisk::missing(const Rt11FileName &name) const {
  for (const std::string &candidate : sortedNames(*folder)) {
    const auto [stem, type] = llvm::StringRef(candidate).rsplit('.');
    if (Rt11FileName::parse(
            (stem.take_front(6) + "." + type.take_front(3)).str()) == name)
      return {Answer::Missing,
              {},
              "the program did not find " + name.text() + ": it cannot see '" +
                  candidate +
                  "', as a name has at most six characters and a type three"};
  }
  return {Answer::Missing};
}

/// Why a file of the folder may not be changed, if it may not.
Answer FolderDisk::refusal(const std::string &hostName) const {
  switch (folder->access(hostName)) {
  case Folder::Access::None:
    return {Answer::Protected,
            {},
            "the program may not use '" + hostName +
                "', which is not a plain file inside the folder of --dir"};
  case Folder::Access::ReadOnly:
    return {Answer::Protected};
  default:
    return {};
  }
}

Answer FolderDisk::load(const Rt11FileName &name, const std::string &hostName) {
  if (folder->access(hostName) == Folder::Access::None)
    return {Answer::Missing, {}, refusal(hostName).remark};
  constexpr std::size_t limit = rt11MaxBlocks * diskBlockSize;
  Bytes stored;
  if (const Folder::Failure error = folder->read(hostName, limit, stored))
    return outcome(error, "read '" + hostName + "'");
  FileContents &kept = lastRead[hostName];
  for (const FileContents &known : {recentContents(name), kept})
    if (known.stored && *known.stored == stored)
      return {Answer::Done, known};
  Bytes blocks = hasBinaryType(name) ? stored : withRt11LineEnds(stored);
  if (blocks.size() > limit)
    return outcome("it is larger than the 65,535 blocks that a file can have",
                   "read '" + hostName + "'");
  kept = padded(std::move(stored), std::move(blocks));
  return {Answer::Done, kept};
}

Answer FolderDisk::read(const Rt11FileName &name) {
  const FileContents known = recentContents(name);
  Answer answer = ask([&] {
    const std::optional<std::string> found = find(name);
    if (!found)
      return missing(name);
    folder->claim(*found);
    const Answer loaded = load(name, *found);
    return known.blocks && loaded.contents == known ? Answer{} : loaded;
  });
  if (answer == Answer{})
    answer.contents = known;
  remember(name, answer.contents);
  return answer;
}

/// Files that have changed since the last volume come last, and have no place.
std::vector<FolderDisk::PlacedFile> FolderDisk::listFiles() {
  std::map<std::array<Word, 3>, PlacedFile> found;
  for (const std::string &hostName : sortedNames(*folder)) {
    const std::optional<Rt11FileName> name = Rt11FileName::parse(hostName);
    if (!name || found.contains(name->words))
      continue;
    const std::shared_ptr<const Bytes> data =
        load(*name, hostName).contents.blocks;
    if (!data)
      continue;
    DirectoryEntry entry{.status = DirectoryEntry::Permanent,
                         .name = *name,
                         .blocks =
                             static_cast<Word>(data->size() / diskBlockSize)};
    if (folder->access(hostName) == Folder::Access::ReadOnly)
      entry.status |= DirectoryEntry::Protected;
    found[name->words] = {entry, data};
  }
  std::vector<PlacedFile> files;
  for (const PlacedFile &old : placed) {
    const auto same = found.find(old.entry.name.words);
    if (same == found.end() || same->second.data != old.data)
      continue;
    files.push_back(same->second);
    files.back().entry.firstBlock = old.entry.firstBlock;
    found.erase(same);
  }
  llvm::append_range(files, std::views::values(found));
  return files;
}

Answer FolderDisk::readVolume() {
  return ask([&] {
    Answer answer;
    VolumeExtents extents;
    Directory directory{maxDirectorySegments};
    std::size_t block =
        directoryBlock + blocksPerSegment * maxDirectorySegments;
    auto leaveEmptyUpTo = [&](std::size_t end) {
      directory.entries.push_back(
          {.blocks = static_cast<Word>(end - block), .firstBlock = block});
      block = end;
    };
    std::vector<PlacedFile> files = listFiles();
    placed.clear();
    for (PlacedFile &file : files) {
      DirectoryEntry &entry = file.entry;
      entry.firstBlock = std::max(entry.firstBlock, block);
      if (entry.firstBlock + entry.blocks > rt11MaxBlocks ||
          directory.entries.size() + 3 > directory.capacity()) {
        answer.remark = "the folder holds more than a volume can, so the "
                        "directory that the program read lacks some files";
        continue;
      }
      if (entry.firstBlock > block)
        leaveEmptyUpTo(entry.firstBlock);
      directory.entries.push_back(entry);
      extents[block] = file.data;
      block += entry.blocks;
      placed.push_back(file);
    }
    leaveEmptyUpTo(rt11MaxBlocks);
    extents[directoryBlock] = std::make_shared<const Bytes>(directory.write());
    answer.volume = std::make_shared<const VolumeExtents>(std::move(extents));
    return answer;
  });
}

/// A file that is there keeps the spelling of its name.
Answer
FolderDisk::replace(const Rt11FileName &name,
                    llvm::function_ref<Folder::Failure(llvm::StringRef)> store,
                    bool heedsProtection) const {
  if (!isPlainName(name))
    return {Answer::Missing,
            {},
            "the program could not make a file named '" + name.text() +
                "'; a name has only letters, digits and $"};
  const std::optional<std::string> found = find(name);
  if (Answer refused = found ? refusal(*found) : Answer{};
      refused.status != Answer::Done &&
      (heedsProtection || !refused.remark.empty()))
    return refused;
  const std::string hostName = found.value_or(name.text());
  folder->claim(hostName);
  return outcome(store(hostName), "write '" + hostName + "'");
}

Answer FolderDisk::checkWritable(const Rt11FileName &name) {
  return ask([&] {
    return replace(name, [](llvm::StringRef) { return Folder::Failure(); });
  });
}

Answer FolderDisk::write(const Rt11FileName &name, const FileContents &contents,
                         bool heedsProtection) {
  auto store = [&](llvm::StringRef hostName) {
    return folder->write(hostName, *contents.stored);
  };
  Answer answer = ask([&] { return replace(name, store, heedsProtection); });
  if (answer.status == Answer::Done)
    remember(name, contents);
  return answer;
}

Answer FolderDisk::remove(const Rt11FileName &name) {
  remember(name, {});
  return ask([&] {
    const std::optional<std::string> found = find(name);
    if (!found)
      return Answer{Answer::Missing};
    if (Answer refused = refusal(*found); refused.status != Answer::Done)
      return refused;
    return outcome(folder->remove(*found), "delete '" + *found + "'");
  });
}

Answer FolderDisk::rename(const Rt11FileName &from, const Rt11FileName &to) {
  const FileContents known = recentContents(from);
  remember(from, {});
  remember(to, known);
  return ask([&] {
    const std::optional<std::string> found = find(from);
    if (!found)
      return missing(from);
    if (folder->access(*found) == Folder::Access::None)
      return Answer{Answer::Missing, {}, refusal(*found).remark};
    if (from == to)
      return Answer{};
    return replace(to, [&](llvm::StringRef hostName) {
      return folder->rename(*found, hostName);
    });
  });
}

Answer FolderDisk::protect(const Rt11FileName &name, bool isProtected) {
  return ask([&] {
    const std::optional<std::string> found = find(name);
    if (!found || folder->access(*found) == Folder::Access::None)
      return Answer{Answer::Missing};
    return outcome(folder->setReadOnly(*found, isProtected),
                   "change the protection of '" + *found + "'");
  });
}

} // namespace fanfold
