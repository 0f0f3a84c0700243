// Every step opens the library unless it is to be created, does its one thing,
// and writes it back if that changed it.

#include "fanfold/Driver/Librarian.h"

#include "fanfold/Driver/FileKind.h"
#include "fanfold/Object/Librarian.h"

#include "llvm/ADT/StringExtras.h"
#include "llvm/ADT/StringSet.h"
#include "llvm/Support/raw_ostream.h"

namespace fanfold {
namespace {

struct OpenLibrary {
  OpenLibrary(Environment &env, const LibrarianSettings &settings)
      : env(env), settings(settings),
        librarian(env.diags, settings.ignoreChecksums ? Checksums::Ignored
                                                      : Checksums::Waivable) {}

  bool open(const std::optional<InputFile> &file) {
    return file && librarian.open(*file);
  }
  std::optional<std::vector<std::size_t>>
  select(const std::optional<InputFile> &file) {
    return open(file) ? librarian.select(settings.operands) : std::nullopt;
  }

  /// Selects members, and converts them to the format asked for, if any.
  std::optional<std::vector<std::size_t>> selectForReading() {
    auto selected = select(env.files.read(settings.library));
    if (!selected || !settings.format)
      return selected;
    if (librarian.holdsMacros && settings.format == ObjectFormat::Deck)
      env.diags.warning(
          ignoredFormatWarning, inFile(settings.library),
          "--format=deck has no effect on macros, which are text");
    for (std::size_t i : *selected)
      librarian.convert(librarian.members[i], *settings.format);
    return env.diags.hasErrors() ? std::nullopt : selected;
  }

  void addFiles() {
    for (const std::string &path : settings.operands)
      if (std::optional<InputFile> file = env.files.read(path))
        addFile(*file);
  }

  void addFile(const InputFile &file) {
    if (FileKind kind = identifyFile(file).kind; kind >= FileKind::Compressed)
      reportWrongKind(file, kind, "an object or a source of macros", env.diags);
    else
      librarian.add(file);
  }

  void save(std::optional<ObjectFormat> format) {
    if (settings.format)
      format = settings.format;
    if (format == ObjectFormat::RSX || format == ObjectFormat::AOut)
      env.diags.error(inFile(settings.library),
                      "an " + nameOf(*format) +
                          " library can be read but not written; to convert "
                          "it, add --format=rt11 or --format=deck");
    if (env.diags.hasErrors())
      return;
    std::optional<Bytes> bytes = librarian.write(*format);
    if (bytes && !env.diags.hasErrors())
      env.files.write(settings.library, *bytes, OutputKind::Library);
  }

  Environment &env;
  const LibrarianSettings &settings;
  Librarian librarian;
};

} // namespace

void checkNoMemberIsLost(Environment &env, llvm::StringRef path,
                         const Librarian &librarian) {
  std::optional<InputFile> file = env.files.readEarlier(path);
  Diagnostics unseen;
  Librarian earlier(unseen, Checksums::Ignored);
  if (!file || !earlier.open(*file))
    return;
  llvm::StringSet<> names;
  for (const LibraryMember &member : librarian.members) {
    names.insert(member.module);
    if (!member.file.empty())
      names.insert(member.file);
  }
  for (const LibraryMember &member : earlier.members)
    if (!names.contains(member.module) && !names.contains(member.file))
      return env.diags.error(
          inFile(path),
          "this would replace a library whose member " + member.module +
              " the new one lacks; use 'ff-ar add', or add --force");
}

void createLibrary(Environment &env, const LibrarianSettings &settings) {
  OpenLibrary library(env, settings);
  llvm::StringRef name = settings.library;
  library.librarian.holdsMacros =
      name.ends_with_insensitive(".mlb") || name.ends_with_insensitive(".sml");
  library.addFiles();
  if (!env.files.isForced && !env.diags.hasErrors())
    checkNoMemberIsLost(env, name, library.librarian);
  library.save(name.ends_with_insensitive(".obj") ? ObjectFormat::RT11
                                                  : ObjectFormat::Deck);
}

void addToLibrary(Environment &env, const LibrarianSettings &settings) {
  OpenLibrary library(env, settings);
  if (library.open(env.files.readForUpdate(settings.library))) {
    library.addFiles();
    library.save(library.librarian.format);
  }
}

void deleteFromLibrary(Environment &env, const LibrarianSettings &settings) {
  OpenLibrary library(env, settings);
  if (auto selected =
          library.select(env.files.readForUpdate(settings.library))) {
    library.librarian.remove(*selected);
    library.save(library.librarian.format);
  }
}

void listLibrary(Environment &env, const LibrarianSettings &settings) {
  OpenLibrary library(env, settings);
  if (auto selected = library.selectForReading())
    library.librarian.list(*selected, env.out);
}

void extractFromLibrary(Environment &env, const LibrarianSettings &settings) {
  OpenLibrary library(env, settings);
  auto selected = library.selectForReading();
  if (!selected)
    return;
  const std::vector<LibraryMember> &members = library.librarian.members;
  if (!settings.output.empty()) {
    Bytes all;
    for (std::size_t i : *selected) {
      if (selected->size() > 1 &&
          identifyObject(members[i].bytes) == ObjectFormat::AOut)
        return env.diags.error(inFile(settings.library),
                               "a.out objects cannot share a file; add "
                               "--format=deck, or leave out -o");
      llvm::append_range(all, members[i].bytes);
    }
    env.files.writeCopies(Copy{settings.output, std::move(all)});
    return;
  }
  std::vector<std::string> names = library.librarian.fileNames();
  std::vector<Copy> copies;
  for (std::size_t i : *selected)
    copies.push_back({names[i], members[i].bytes.vec()});
  env.files.writeCopies(copies);
}

} // namespace fanfold
