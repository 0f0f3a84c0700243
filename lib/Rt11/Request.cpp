// The table of the requests that the monitor does not serve by itself.

#include "Request.h"

#include "fanfold/Support/Octal.h"

namespace fanfold::rt11 {
namespace {

using enum Request::Kind;

struct Form {
  Byte emt;  ///< For version 1, with channel 0.
  Byte code; ///< For EMT 374 and 375.
  llvm::StringLiteral name;
  Request::Kind kind;
  unsigned wordsToPop = 0;
};

constexpr std::array forms = std::to_array<Form>({
    {0000, 0, ".DELETE", Delete},
    {0020, 0, ".LOOKUP", Lookup},
    {0040, 0, ".ENTER", Enter, 1},
    {0100, 0, ".RENAME", Rename},
    {0120, 0, ".SAVESTATUS", SaveStatus},
    {0140, 0, ".REOPEN", Reopen},
    {0160, 0, ".CLOSE", Close},
    {0200, 0, ".READ", Read, 3},
    {0220, 0, ".WRITE", Write, 3},
    {0240, 0, ".WAIT", Wait},
    {0342, 0, ".DSTATUS", DeviceStatus, 1},
    {0343, 0, ".FETCH", Fetch, 1},
    {0344, 0, ".CSIGEN", CsiGeneral, 3},
    {0345, 0, ".CSISPC", CsiSpecial, 3},
    {0352, 0, ".SRESET", Reset},
    {0357, 0, ".HRESET", Reset},
    {0373, 0, ".CALLK", Unserved},
    {0374, 000, ".WAIT", Wait},
    {0374, 003, ".PURGE", Purge},
    {0374, 004, ".SERR", SoftErrors},
    {0374, 005, ".HERR", HardErrors},
    {0374, 006, ".CLOSE", Close},
    {0374, 010, ".CHAIN", Chain},
    {0374, 011, ".MWAIT", Unserved},
    {0374, 013, ".ABTIO", Ignored},
    {0375, 000, ".DELETE", Delete},
    {0375, 001, ".LOOKUP", Lookup},
    {0375, 002, ".ENTER", Enter},
    {0375, 004, ".RENAME", Rename},
    {0375, 005, ".SAVESTATUS", SaveStatus},
    {0375, 006, ".REOPEN", Reopen},
    {0375, 007, ".CLOSE", Close},
    {0375, 010, ".READ", Read},
    {0375, 011, ".WRITE", Write},
    {0375, 012, ".WAIT", Wait},
    {0375, 013, ".CHCOPY", Unserved},
    {0375, 015, ".CDFN", DefineChannels},
    {0375, 025, ".SDAT", Unserved},
    {0375, 026, ".RCVD", Unserved},
    {0375, 027, ".CSTAT", ChannelStatus},
    {0375, 032, ".SPFUN", Unserved},
    {0375, 036, ".CRRG, .MAP or another request for extended memory", Unserved},
    {0375, 037, ".MTATCH, .MTIN or another multi-terminal request", Unserved},
    {0375, 041, ".SPCPS", Unserved},
    {0375, 042, ".SFDAT", SetDate},
    {0375, 043, ".FPROT", Protect},
    {0375, 044, ".GFINF or .SFINF", Unserved},
    {0375, 045, ".CLOSZ", Unserved},
    {0377, 0, "EMT 377", Ignored},
});

constexpr Byte firstLaterEmt = 0340;
constexpr Byte emtWithCode = 0374;
constexpr Byte emtWithBlock = 0375;

} // namespace

Word readWord(const JobMemory &memory, std::uint32_t address) {
  return address < memory.size() ? memory.read(address & ~1U) : 0;
}

Request readRequest(const Frame &frame, const JobMemory &memory) {
  const Word r0 = frame.words[0];
  const auto emt =
      static_cast<Byte>(readWord(memory, frame.words[Frame::pc] - 2));
  const bool hasCode = emt == emtWithCode || emt == emtWithBlock;
  const Word head = emt == emtWithBlock ? readWord(memory, r0) : r0;
  const Byte code = hasCode ? head >> 8 : 0;

  Request request;
  request.channel = hasCode ? head & 0377 : emt & 017;
  for (unsigned index = 0; index < request.arguments.size(); ++index)
    request.arguments[index] =
        emt == emtWithBlock ? readWord(memory, r0 + 2 + 2 * index)
        : index == 0        ? r0
                            : readWord(memory, frame.stack + 2 * (index - 1));
  for (const Form &form : forms) {
    if (form.emt != (emt < firstLaterEmt ? emt & ~017 : emt) ||
        form.code != code)
      continue;
    request.kind = form.kind;
    request.name = form.name.str();
    request.wordsToPop = form.wordsToPop;
    // .GTLIN shares its EMT, and has 1 or 3 in place of the area's address.
    if (form.kind == CsiSpecial && (request.arguments[3] & ~2) == 1) {
      request.kind = GetLine;
      request.name = ".GTLIN";
    }
    return request;
  }
  request.isDefined = false;
  request.name = "EMT " + octal(emt, 1);
  if (hasCode)
    request.name += " with code " + octal(code, 1);
  return request;
}

} // namespace fanfold::rt11
