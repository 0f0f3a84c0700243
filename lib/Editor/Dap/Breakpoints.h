// The editor's breakpoints. It sends them in groups, each replacing the last of
// its kind, and may do so before there is a program to set them in.
#pragma once

#include "Target.h"

namespace fanfold::dap {

class Breakpoints {
public:
  enum class Kind : std::uint8_t {
    Line,
    Function,
    Data,
    Instruction,
    Exception
  };

  /// `target` is null before the launch. Returns the protocol's Breakpoints.
  Array replace(Target *target, Kind kind, llvm::StringRef path,
                std::vector<Object> requests);
  /// Sets them all in a program that has just been launched, and returns them.
  Array setAll(Target &target);
  /// A log point does not stop a motion, and logs only on the way forward.
  void prepareFor(Direction direction, Target &target) const;

  struct Identity {
    int id = 0;
    Kind kind = Kind::Line;
  };
  /// Of one of the engine's stop points.
  Identity identify(unsigned number) const;

  static Array exceptionFilters();
  /// What dataBreakpointInfo gives, for a request to hand back.
  static std::string dataId(const StopPoint::Data &data);

private:
  struct Entry {
    int id = 0;
    Object request;
    unsigned number = 0; ///< The engine's; 0 if it is not set.
  };
  using Group = std::pair<Kind, std::string>;

  static Object set(Target &target, const Group &group, Entry &entry);

  std::map<Group, std::vector<Entry>> groups;
  int idsUsed = 0;
};

} // namespace fanfold::dap
