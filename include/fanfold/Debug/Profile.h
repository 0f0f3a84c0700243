// Where a run spent its instructions and its time, by routine, address and
// call.
#pragma once

#include "fanfold/Debug/Program.h"
#include "fanfold/Sim/Processor.h"

namespace fanfold {

struct Profile {
  struct Cost {
    std::uint64_t instructions = 0;
    std::uint64_t nanoseconds = 0;

    Cost &operator+=(const Cost &other) {
      instructions += other.instructions;
      nanoseconds += other.nanoseconds;
      return *this;
    }
  };
  struct Calls {
    std::uint64_t count = 0;
    Cost cost{};
  };
  struct Routine {
    std::map<ProgramAddress, Cost> costs;
    std::map<std::pair<ProgramAddress, ProgramAddress>, Calls>
        calls; ///< By site and target.
    std::uint64_t entries = 0;
    /// With all that it called, and with recursion counted once.
    Cost inclusive;
  };

  std::map<ProgramAddress, Routine> routines;
  Cost total;
  /// Loops that wait for a key are counted here, and in none of the above.
  Cost waiting;
  bool hasTime = false; ///< Whether the model's times are known.
};

/// An observer for Run::record, which starts in the routine at the PC.
class Profiler : public Observer {
public:
  Profiler() : Observer(Detail::Selected) {}
  /// Ends the calls that are still under way.
  virtual const Profile &finish() = 0;
};

std::unique_ptr<Profiler> makeProfiler(const Processor &processor,
                                       const Program &program);

void writeCallgrind(const Profile &profile, const Program &program,
                    llvm::raw_ostream &out);
/// The routines and the costliest lines, for a person to read.
void printProfileTable(const Profile &profile, const Program &program,
                       llvm::raw_ostream &out);

} // namespace fanfold
