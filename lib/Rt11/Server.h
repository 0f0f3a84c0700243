// Serves one request. Each has a function here, which gives its results through
// the frame and says how it went.
#pragma once

#include "Channels.h"
#include "Request.h"
#include "fanfold/Rt11/CommandString.h"

namespace fanfold::rt11 {

struct Outcome {
  enum Kind : std::uint8_t {
    Done,
    Error,     ///< The program gets `code` in byte 52, and the carry.
    HardError, ///< The same after .SERR; otherwise the machine stops.
    Failure,   ///< The machine stops.
    Pending,   ///< It wants a key, and will be asked again.
  };
  Kind kind = Done;
  int code = 0;
  std::string reason{};

  static Outcome error(int code) { return {Error, code}; }
  static Outcome failure(std::string reason) {
    return {Failure, 0, std::move(reason)};
  }
  static Outcome noDevice(Word name);
  static Outcome badAddress(Word address);
};

class Server {
public:
  Server(const Rt11Job &job, FileServiceState &state, JobMemory &memory,
         FolderDisk &disk, Word frameAddress);

  /// Returns the frame's new address.
  Word serve();

private:
  using Answer = FolderDisk::Answer;
  struct FileSpec {
    Word device = 0;
    Rt11FileName name{};
  };

  // Server.cpp
  Outcome dispatch();
  Outcome dispatchOnChannel();
  Word conclude(const Outcome &outcome);
  void note(const std::string &text);
  /// The error codes are those for a file that is missing, and protected.
  Outcome check(const Answer &answer, int ifMissing = 1, int ifProtected = 3);
  /// Whether the program owns that many bytes from an even address.
  bool owns(Word address, std::uint32_t bytes) const;
  void storeBytes(Word address, ByteView bytes);
  Bytes loadBytes(Word address, std::size_t count) const;
  Outcome storeWords(Word address, llvm::ArrayRef<Word> words);
  void print(llvm::StringRef text);
  Word &r0() { return frame.words[0]; }
  Word argument(unsigned index) const { return request.arguments[index]; }

  // FileRequests.cpp
  FileSpec specAt(Word address) const;
  Answer findFile(const Rt11FileName &name);
  Outcome lookup(unsigned channel, const FileSpec &spec);
  Outcome enter(unsigned channel, const FileSpec &spec, Word blocks);
  Outcome changeDirectory();
  Outcome saveStatus();
  Outcome reopen();
  Outcome channelStatus();
  Outcome defineChannels();
  Outcome deviceStatus();
  Outcome fetch();
  Outcome reset();

  // Transfers.cpp
  Outcome transfer();
  Outcome readFile(Channel &channel, const Channels::File &file);
  Outcome writeFile(Channel &channel, Channels::File &file);
  Outcome readConsole(Channel &channel);
  Outcome writeConsole();

  // Commands.cpp
  std::optional<std::string> readCommand(llvm::StringRef prompt,
                                         bool takesArguments = true);
  Outcome getLine();
  Outcome storeLine(Word address, llvm::StringRef line);
  Outcome interpretCommand();
  Outcome obey(llvm::StringRef text);
  Outcome openFiles(const CommandString &command);

  // Programs.cpp
  Outcome chain();
  void loadProgram(ByteView sav);

  const Rt11Job &job;
  FileServiceState &state;
  JobMemory &memory;
  FolderDisk &disk;
  Channels channels;
  Word frameAddress;
  Frame frame;
  Request request;
  /// What the request leaves on the stack, in the order of pushing.
  std::vector<Word> pushed;
};

// Programs.cpp

/// Leaves a program's arguments where RUN does.
void storeArguments(llvm::StringRef arguments, JobMemory &memory);
/// Gives the command that RUN makes of them: "IN OUT" becomes "OUT=IN".
std::string commandFromArguments(llvm::StringRef arguments);
/// Gives the first command that an exiting program has left to be run, if any.
std::string commandLeft(const JobMemory &memory);

} // namespace fanfold::rt11
