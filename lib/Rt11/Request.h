// A programmed request, read from the program's memory. RT-11 has three forms,
// which monitor/requests.mac describes; here they all look like EMT 375's.
#pragma once

#include "fanfold/Image/SavLayout.h"
#include "fanfold/Rt11/FileService.h"

namespace fanfold::rt11 {

// The system communication area.
using sav::highLimitWord;
using sav::jobStatusWord;
using sav::stackWord;
using sav::transferWord;
constexpr Word errorWord = 052;
/// This counts the bytes of a command that follows it, with its final zero.
constexpr Word commandLengthWord = 0510;

// Bits of the job status word.
constexpr Word chainedBit = 0400;
constexpr Word overlaidBit = 01000;

/// What the monitor saved: R0 to R5, the PC and the PSW.
struct Frame {
  static constexpr unsigned pc = 6;
  static constexpr unsigned psw = 7;
  std::array<Word, 8> words{};
  /// The program's SP, where the frame ends.
  Word stack = 0;
};

struct Request {
  enum class Kind : std::uint8_t {
    Unserved,
    Ignored,
    Delete,
    Lookup,
    Enter,
    Rename,
    SaveStatus,
    Reopen,
    Close,
    Purge,
    Read,
    Write,
    Wait,
    DefineChannels,
    ChannelStatus,
    Protect,
    SetDate,
    DeviceStatus,
    Fetch,
    CsiGeneral,
    CsiSpecial,
    GetLine,
    Chain,
    Reset,
    SoftErrors,
    HardErrors,
  };

  Kind kind = Kind::Unserved;
  /// ".LOOKUP", or for one that RT-11 lacks too, "EMT 375 with code 77".
  std::string name{};
  bool isDefined = true;
  Byte channel = 0;
  /// In the forms that use the stack, these are R0 and then the words there.
  std::array<Word, 5> arguments{};
  unsigned wordsToPop = 0;
};

Request readRequest(const Frame &frame, const JobMemory &memory);

/// Gives 0 where there is no memory.
Word readWord(const JobMemory &memory, std::uint32_t address);

} // namespace fanfold::rt11
