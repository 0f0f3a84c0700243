#include "KnownNames.h"

namespace fanfold::recover {
namespace {

constexpr auto machineAddresses = std::to_array<KnownAddress>({
    {04, "ERRVEC", "bus error vector"},
    {010, "RESVEC", "reserved instruction vector"},
    {014, "BPTVEC", "breakpoint and trace vector"},
    {020, "IOTVEC", "IOT vector"},
    {024, "PWRVEC", "power failure vector"},
    {030, "EMTVEC", "EMT vector"},
    {034, "TRPVEC", "TRAP vector"},
    {060, "TKVEC", "keyboard vector"},
    {064, "TPVEC", "console printer vector"},
    {070, "PRVEC", "paper-tape reader vector"},
    {074, "PPVEC", "paper-tape punch vector"},
    {0100, "LKVEC", "line clock vector"},
    {0114, "PARVEC", "memory parity vector"},
    {0240, "PIRVEC", "program interrupt vector"},
    {0244, "FPVEC", "floating-point vector"},
    {0250, "MMVEC", "memory management vector"},
    {0172300, "KIPDR0", "kernel page descriptor 0"},
    {0172340, "KIPAR0", "kernel page address 0"},
    {0172516, "MMR3", "memory management register 3"},
    {0172540, "KWCSR", "programmable clock status"},
    {0174400, "RLCS", "RL11 control and status"},
    {0174402, "RLBA", "RL11 bus address"},
    {0174404, "RLDA", "RL11 disk address"},
    {0174406, "RLMP", "RL11 multipurpose register"},
    {0177170, "RXCS", "RX11 command and status"},
    {0177172, "RXDB", "RX11 data buffer"},
    {0177300, "EAEDIV", "KE11 divide"},
    {0177302, "EAEAC", "KE11 accumulator"},
    {0177304, "EAEMQ", "KE11 multiplier and quotient"},
    {0177306, "EAEMUL", "KE11 multiply"},
    {0177400, "RKDS", "RK11 drive status"},
    {0177402, "RKER", "RK11 errors"},
    {0177404, "RKCS", "RK11 control and status"},
    {0177406, "RKWC", "RK11 word count"},
    {0177410, "RKBA", "RK11 bus address"},
    {0177412, "RKDA", "RK11 disk address"},
    {0177514, "LPS", "line printer status"},
    {0177516, "LPB", "line printer buffer"},
    {0177546, "LKS", "line clock status"},
    {0177550, "PRS", "paper-tape reader status"},
    {0177552, "PRB", "paper-tape reader buffer"},
    {0177554, "PPS", "paper-tape punch status"},
    {0177556, "PPB", "paper-tape punch buffer"},
    {0177560, "TKS", "keyboard status"},
    {0177562, "TKB", "keyboard buffer"},
    {0177564, "TPS", "console printer status"},
    {0177566, "TPB", "console printer buffer"},
    {0177570, "SWR", "switch register and lights"},
    {0177572, "MMR0", "memory management register 0"},
    {0177574, "MMR1", "memory management register 1"},
    {0177576, "MMR2", "memory management register 2"},
    {0177600, "UIPDR0", "user page descriptor 0"},
    {0177640, "UIPAR0", "user page address 0"},
    {0177766, "CPUERR", "processor error register"},
    {0177772, "PIRQ", "program interrupt requests"},
    {0177774, "STKLIM", "stack limit"},
    {0177776, "PSW", "processor status word"},
});

constexpr auto rt11Addresses = std::to_array<KnownAddress>({
    {040, "USERPC", "start address"},
    {042, "USERSP", "initial stack pointer"},
    {044, "JSW", "job status word"},
    {046, "UFLOAT", "where the USR may swap"},
    {050, "USRTOP", "the program's highest address"},
    {052, "ERRBYT", "the last request's error code"},
    {053, "USERRB", "the program's exit status"},
    {054, "SYSPTR", "address of the resident monitor"},
});

/// Each list is in order of the codes, from the first that its comment gives.
using RequestNames = llvm::ArrayRef<llvm::StringLiteral>;
// EMT 340.
constexpr auto plainRequests = std::to_array<llvm::StringLiteral>(
    {".TTYIN", ".TTYOUT", ".DSTATUS", ".FETCH", ".CSIGEN", ".CSISPC or .GTLIN",
     ".LOCK", ".UNLOCK", ".EXIT", ".PRINT", ".SRESET", ".QSET", ".SETTOP",
     ".RCTRLO", "", ".HRESET"});
// EMT 374, code 0.
constexpr auto shortRequests = std::to_array<llvm::StringLiteral>(
    {".WAIT", ".SPND", ".RSUM", ".PURGE", ".SERR", ".HERR", ".CLOSE", ".TLOCK",
     ".CHAIN", ".MWAIT", ".DATE", ".ABTIO"});
// EMT 375, code 0. Version 1 gave the first eleven 16 EMTs each.
constexpr auto blockRequests =
    std::to_array<llvm::StringLiteral>({".DELETE",
                                        ".LOOKUP",
                                        ".ENTER",
                                        ".TRPSET",
                                        ".RENAME",
                                        ".SAVESTATUS",
                                        ".REOPEN",
                                        ".CLOSE",
                                        ".READ",
                                        ".WRITE",
                                        ".WAIT",
                                        ".CHCOPY",
                                        ".DEVICE",
                                        ".CDFN",
                                        "",
                                        "",
                                        ".GTJB",
                                        ".GTIM",
                                        ".MRKT",
                                        ".CMKT",
                                        ".TWAIT",
                                        ".SDAT",
                                        ".RCVD",
                                        ".CSTAT",
                                        ".SFPA",
                                        ".PROTECT",
                                        ".SPFUN",
                                        ".CNTXSW",
                                        ".GVAL or .PVAL",
                                        ".SCCA",
                                        "a request for extended memory",
                                        "a multi-terminal request",
                                        ".SDTTM",
                                        ".SPCPS",
                                        ".SFDAT",
                                        ".FPROT"});

constexpr Word firstEmt = instructionFor(Opcode::Emt).value;
constexpr Word emtWithCode = firstEmt | 0374;
constexpr Word emtWithBlock = firstEmt | 0375;

const KnownAddress *findIn(llvm::ArrayRef<KnownAddress> table, Word address) {
  const auto *found = std::ranges::find(table, address, &KnownAddress::address);
  return found == table.end() ? nullptr : found;
}

} // namespace

const KnownAddress *findKnownAddress(const Program &program, Word address) {
  if (program.origin == ImageOrigin::Rt11)
    if (const KnownAddress *found = findIn(rt11Addresses, address))
      return found;
  return findIn(machineAddresses, address);
}

bool isRequest(const Program &program, Word word) {
  const Word code = word - firstEmt;
  return code <= 0377 &&
         program[instructionFor(Opcode::Emt).vector].value == 0 &&
         (code >= 0340 || program.origin == ImageOrigin::Rt11);
}

std::optional<Position> findRequestCode(const Program &program, Position emt) {
  constexpr Word moveToR0 = 012700;
  constexpr Word moveToBlock = 012710;
  constexpr Word moveByteToBlock = 0112760;
  constexpr Word push = 012746;
  constexpr Word stackToR0 = 010600;
  constexpr unsigned longestRequest = 12;
  const bool hasBlock = program[emt].value == emtWithBlock;
  if (!hasBlock && program[emt].value != emtWithCode)
    return std::nullopt;
  std::optional<Position> at = program.instructionBefore(emt);
  for (unsigned count = 0; at && count < longestRequest;
       ++count, at = program.instructionBefore(*at)) {
    const auto [word, first, second] = program[*at].instruction.words;
    if (word == moveToR0)
      return hasBlock ? program.resolve(*at, first) + 1 : *at + 3;
    if (hasBlock && word == moveToBlock)
      return *at + 3;
    if (hasBlock && word == moveByteToBlock && second == 1)
      return *at + 2;
    if (hasBlock && word == stackToR0 && program[*at - 4].value == push)
      return *at - 1;
    if (program[*at].instruction.flow != FlowKind::Next)
      break;
  }
  return std::nullopt;
}

llvm::StringRef nameOfRequest(const Program &program, Position at) {
  const Word word = program[at].value;
  if (!isRequest(program, word))
    return "";
  const auto pick = [](RequestNames names, unsigned index) {
    return index < names.size() ? llvm::StringRef(names[index]) : "";
  };
  const unsigned code = word - firstEmt;
  if (code < 0260)
    return pick(blockRequests, code / 020);
  if (word != emtWithCode && word != emtWithBlock)
    return pick(plainRequests, code - 0340);
  const std::optional<Position> place = findRequestCode(program, at);
  // A block that is all zeros in the file is filled in as the program runs.
  if (!place || program[*place].value == 0)
    return "";
  return pick(word == emtWithCode ? RequestNames(shortRequests)
                                  : RequestNames(blockRequests),
              program.byte(*place).value_or(0377));
}

} // namespace fanfold::recover
