// A processor with a seeded random program, and a clock that interrupts it.
#pragma once

#include "fanfold/Sim/Processor.h"

#include <random>

namespace fanfold {

class RandomMachine {
public:
  static constexpr Word size = 010000;
  static constexpr Word loopStart = 01000;
  static constexpr Word dataStart = 06000;

  RandomMachine(Model model, unsigned seed, Execution execution)
      : cpu(model, 0160000), random(seed) {
    cpu.setExecution(execution);
    for (Word address = 0; address < size; address += 2)
      cpu.poke(address, value());
    for (unsigned number = 0; number < 6; ++number)
      cpu.setFloatAccumulator(number, std::uint64_t{value()} << 48 |
                                          std::uint64_t{random()} << 8);
    if (seed % 2 != 0)
      mapPages();
    Bus &bus = cpu.bus();
    const Bus::Interrupt line = bus.addInterrupt(5, 0100);
    clock = bus.addTimer([this, &bus, line] {
      bus.setRequest(line, true);
      bus.schedule(clock, tick);
    });
    bus.schedule(clock, tick);
  }

  /// Any words at all, which soon go astray and need restart().
  void fillWithNoise() {
    for (Word address = 0; address < size; address += 2)
      cpu.poke(address, address >= 0400 ? anyInstruction()
                        : address & 2   ? random() & 0357
                                        : anyAddress());
  }
  void restart() {
    for (unsigned reg = 0; reg < 8; ++reg)
      cpu.setReg(reg, anyAddress());
    cpu.poke(anyAddress(), anyInstruction());
  }

  /// An endless loop of sound instructions, with data in R0 to R3 and pointers
  /// in R4 and R5. Every trap adds its PC and PSW to a sum, so a wrong
  /// condition code shows even if the next instruction would have hidden it.
  void fillWithLoop() {
    constexpr Word handler = 0400;
    for (Word vector = 4; vector < handler; vector += 4)
      deposit(vector, {handler, static_cast<Word>(
                                    vector == 0100 ? 0340 : random() % 16)});
    // ADD (SP),@#0; ADD 2(SP),@#0; ROL @#0; RTI
    deposit(handler, {0061637, 0, 0066637, 2, 0, 0006137, 0, 0000002});
    // ROR R1; RTS PC; then ADD (R5)+,R2; RTS R5
    deposit(subroutines, {0006001, 0000207, 0062502, 0000205});
    for (Word address = pointers; address < size; address += 2)
      cpu.poke(address, dataAddress() & ~1);
    std::vector<Word> code;
    while (code.size() < 300) {
      code.insert(code.end(), {0012704, dataAddress(), 0012705, pointers + 0200,
                               0012706, dataStart - 0100});
      code[code.size() - 5] &= ~1;
      for (unsigned count = 0; count < 12; ++count)
        addStatement(code);
    }
    // Whatever the seed, each pass pushes two words.
    code.insert(code.end(), {0012706, dataStart - 0100, 0010046, 0010146,
                             0000137, loopStart});
    deposit(loopStart, code);
    cpu.setReg(7, loopStart);
    tick = 397;
  }

  /// Runs to the time `end`, `slice` instructions at a time, unless it is
  /// stuck.
  void runUntil(std::uint64_t end, std::uint64_t slice) {
    while (cpu.bus().now() < end &&
           cpu.run(std::min(slice, end - cpu.bus().now())) != Stop::Fault) {
    }
  }

  /// The count, the time, the PSW, FPS, MMR2, R0 to R7 and AC0 to AC5.
  std::vector<std::uint64_t> state() const {
    std::vector<std::uint64_t> all = {cpu.bus().now(), cpu.bus().elapsed(),
                                      cpu.psw(), cpu.floatStatus(),
                                      cpu.peek(0177576).value_or(0)};
    for (unsigned reg = 0; reg < 8; ++reg)
      all.push_back(cpu.reg(reg));
    for (unsigned number = 0; number < 6; ++number)
      all.push_back(cpu.floatAccumulator(number));
    return all;
  }

  std::vector<Word> memory() const {
    std::vector<Word> words;
    for (Word address = 0; address < size; address += 2)
      words.push_back(cpu.bus().memory().read(address));
    return words;
  }

  void deposit(Word address, const std::vector<Word> &words) {
    for (const Word word : words) {
      cpu.poke(address, word);
      address += 2;
    }
  }

  Processor cpu;

private:
  static constexpr Word subroutines = 0500;
  static constexpr Word pointers = 07000;

  template <typename... T> Word oneOf(T... each) {
    return std::array{each...}[random() % sizeof...(each)];
  }
  /// Often one at which a condition code changes.
  Word value() {
    return random() % 2 ? random()
                        : oneOf(0, 1, 2, 0177, 0200, 0377, 0400, 077777,
                                0100000, 0100001, 0177600, 0177777);
  }
  Word anyAddress() { return 0400 + (random() % (04000 - 0400) & ~1U); }
  Word dataAddress() { return dataStart + 0200 + random() % 0400; }

  Word anyInstruction() {
    switch (random() % 8) {
    case 0:
      return anyAddress();
    case 1:
      return oneOf(02, 06, 0207, 0205, 0104401, 0261, 04767, 010700);
    case 2:
      return 0005000 + random() % 01400 + random() % 2 * 0100000;
    default:
      return random();
    }
  }

  /// Returns its six bits, and appends any word that it needs.
  Word operand(std::vector<Word> &code, bool isByte, bool isRead) {
    const Word align = isByte || random() % 64 == 0 ? 0177777 : 0177776;
    const Word bits = random() % 2
                          ? random() % 4
                          : oneOf(014, 024, 044, 064, 035, 055, 075, 016, 026,
                                  046, 066, 037, 067, 027, 027);
    if (bits == 027 && !isRead)
      return 0;
    if (bits == 027)
      code.push_back(value());
    else if (bits == 037)
      code.push_back(dataAddress() & align);
    else if (bits == 067)
      code.push_back((dataAddress() & align) - loopStart - 2 * code.size() - 2);
    else if (bits >= 060)
      code.push_back((random() % 040 - 020) & (bits == 075 ? 0177776 : align));
    return bits;
  }

  void addOperation(std::vector<Word> &code) {
    const std::size_t at = code.size();
    code.push_back(0);
    const Word byte = random() % 3 == 0 ? 0100000 : 0;
    Word word = 0;
    switch (random() % 8) {
    case 0:
    case 1:
      word = (0005000 + random() % 12 * 0100) | byte;
      word |= operand(code, byte, false);
      break;
    case 2: // MUL, DIV, ASH and ASHC
      word = 0070000 + random() % 4 * 01000;
      word |= random() % 4 << 6;
      word |= operand(code, false, true);
      break;
    case 3: // SWAB, SXT, XOR, MOV PC and the FP11
      word =
          oneOf(0300, 06700, 074000, 074100, 010700, 0172400, 0172100, 0173200,
                0171300, 0174000, 0174500, 0173400, 0177000, 0175500);
      word |= operand(code, false, false);
      break;
    default:
      word = (1 + random() % 6) << 12 | byte;
      const bool isByte = byte && word != 0160000;
      const bool isRead = (word & 060000) == 020000;
      word |= operand(code, isByte, true) << 6;
      word |= operand(code, isByte, isRead);
    }
    code[at] = word;
  }

  /// Most of these change only the priority and the codes. The last
  /// instruction lets the clock in again.
  void addUseOfStatus(std::vector<Word> &code) {
    constexpr Word psw = 0177776;
    const Word bits = random() & (random() % 16 ? 0357 : 030357);
    const Word byte = random() % 2 * 0100000;
    const std::size_t at = code.size();
    switch (random() % 6) {
    case 0: { // MOV from it, or MFPS
      const bool isMov = random() % 2;
      code.push_back(isMov ? 0013700 | byte : 0106700);
      if (isMov)
        code.push_back(psw);
      const Word destination = operand(code, byte || !isMov, false);
      code[at] |= destination;
      break;
    }
    case 1: // MOV #BITS,-(SP), and then MTPS (SP)+ or MOV (SP)+ to it
      code.insert(code.end(), {0012746, bits});
      if (random() % 2)
        code.push_back(0106426);
      else
        code.insert(code.end(), {Word(0012637 | byte), psw});
      break;
    case 2: // MOVB #BITS,@#ODD; MOVB @#ODD to it
      code.insert(code.end(),
                  {0112737, bits, dataStart + 1, 0113737, dataStart + 1, psw});
      break;
    default: // MOV, BIC or BIS
      code.insert(code.end(),
                  {Word(oneOf(0012737, 0042737, 0052737) | byte), bits, psw});
    }
    addOperation(code);
    if (random() % 2) // CLR, or MTPS #0
      code.insert(code.end(), {Word(0005037 | byte), psw});
    else
      code.insert(code.end(), {0106427, 0});
  }

  Word anyBranch() {
    const Word condition = 1 + random() % 15;
    return (condition & 010) << 12 | (condition & 7) << 8;
  }

  void addStatement(std::vector<Word> &code) {
    const std::size_t at = code.size();
    switch (random() % 16) {
    case 0: // The condition codes, CFCC, SETF, SETD, EMT, TRAP and IOT
      code.push_back(random() % 2 ? 0240 + random() % 040
                                  : oneOf(0170000, 0170001, 0170011, 0104000,
                                          0104400, 04));
      break;
    case 1:
      if (random() % 2)
        code.insert(code.end(), {0004737, subroutines});
      else
        code.insert(code.end(), {0004537, subroutines + 4, value()});
      break;
    case 2: // MOV #3,R3; 1$: ROL R0; SOB R3,1$, and then ADD #2,PC; HALT
      code.insert(code.end(), {0012703, 3, 0006100, 0077302, 0062707, 2, 0});
      break;
    case 7:
      addUseOfStatus(code);
      break;
    case 3:
    case 4:
    case 5:
    case 6: // A branch over an operation
      code.push_back(anyBranch());
      addOperation(code);
      code[at] |= code.size() - at - 1;
      break;
    default:
      addOperation(code);
    }
  }

  /// Page 1 is short and read-only.
  void mapPages() {
    for (Word page = 0; page < 020; page += 2)
      cpu.poke(0172300 + page, page == 2 ? 01402 : 077406);
    cpu.poke(0172356, 07600);
    cpu.poke(0177572, 1);
  }

  std::mt19937 random;
  Bus::Timer clock{};
  unsigned tick = 97;
};

} // namespace fanfold
