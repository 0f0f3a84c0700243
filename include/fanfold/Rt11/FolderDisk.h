// A folder as an RT-11 program sees it: names of six and three characters in
// any case, and files of whole blocks, with CR LF in their text.
//
// The answers are logged. A run that has gone backwards asks the same questions
// again and is answered from the log, so the folder sees each of them once. The
// log leaves out what a replay knows by itself, such as what the program wrote.
#pragma once

#include "fanfold/Support/Folder.h"
#include "fanfold/Volume/Directory.h"

#include "llvm/ADT/STLFunctionalExtras.h"

#include <map>
#include <memory>

namespace fanfold {

constexpr std::size_t rt11MaxBlocks = 0177777;

/// The two point to the same bytes if they are equal.
struct FileContents {
  std::shared_ptr<const Bytes> stored{}; ///< The folder has these.
  std::shared_ptr<const Bytes> blocks{}; ///< A program reads these.

  /// Pads the bytes to whole blocks, and changes nothing else.
  static FileContents verbatim(Bytes stored);
  bool operator==(const FileContents &) const = default;
};

/// `host` with CR before each bare LF if it is text; otherwise as it is.
Bytes withRt11LineEnds(Bytes host);
/// Gives what to store once a program has changed a file's blocks to `after`.
Bytes withChanges(const FileContents &before, ByteView after);

/// Parts of a volume, by their first blocks. What lies between them is zeros.
using VolumeExtents = std::map<std::size_t, std::shared_ptr<const Bytes>>;

class FolderDisk {
public:
  struct Answer {
    enum Status : std::uint8_t { Done, Missing, Protected, Failed };
    Status status = Done;
    FileContents contents{};
    /// This gives the reason for a failure, or one that the user might not
    /// guess.
    std::string remark{};
    std::shared_ptr<const VolumeExtents> volume{};

    bool operator==(const Answer &) const = default;
  };

  /// The disk's owner winds this back with the run.
  struct State {
    std::size_t questions = 0;
    /// The files that were read or written last, the latest at the end.
    std::vector<std::pair<Rt11FileName, FileContents>> recent{};
  };

  /// With no folder, nothing is found and nothing can be made.
  FolderDisk(Folder *folder, State &state) : folder(folder), state(state) {}

  Answer read(const Rt11FileName &name);
  /// A volume with these files. Each stays in its place until it changes.
  Answer readVolume();
  /// Says whether create() would be allowed.
  Answer checkWritable(const Rt11FileName &name);
  Answer create(const Rt11FileName &name, Bytes data) {
    return write(name, FileContents::verbatim(std::move(data)), true);
  }
  /// Changes a file in place, which its protection does not forbid.
  Answer update(const Rt11FileName &name, const FileContents &contents) {
    return write(name, contents, false);
  }
  Answer remove(const Rt11FileName &name);
  Answer rename(const Rt11FileName &from, const Rt11FileName &to);
  Answer protect(const Rt11FileName &name, bool isProtected);

  bool isReplaying() const { return state.questions < answered; }
  void forgetFuture();

private:
  struct PlacedFile {
    DirectoryEntry entry;
    std::shared_ptr<const Bytes> data;
  };

  std::vector<PlacedFile> listFiles();
  Answer ask(llvm::function_ref<Answer()> question);
  FileContents recentContents(const Rt11FileName &name) const;
  void remember(const Rt11FileName &name, const FileContents &contents);
  std::optional<std::string> find(const Rt11FileName &name) const;
  Answer missing(const Rt11FileName &name) const;
  Answer load(const Rt11FileName &name, const std::string &hostName);
  Answer write(const Rt11FileName &name, const FileContents &contents,
               bool heedsProtection);
  Answer refusal(const std::string &hostName) const;
  Answer replace(const Rt11FileName &name,
                 llvm::function_ref<Folder::Failure(llvm::StringRef)> store,
                 bool heedsProtection = true) const;

  Folder *folder;
  State &state;
  std::size_t answered = 0;
  /// The key is the question's number. One that is not here had a plain Done.
  std::map<std::size_t, Answer> log;
  /// With this the log holds one copy of a file, however often it is opened.
  std::map<std::string, FileContents> lastRead;
  /// The files of the last volume, in the order of their blocks.
  std::vector<PlacedFile> placed;
};

} // namespace fanfold
