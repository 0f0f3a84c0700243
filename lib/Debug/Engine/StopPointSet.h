// The stop points that are set. The processor finds the candidates for a hit.
// This class tells which point was hit, and leaves out those in an overlay that
// is not resident and the stores that change nothing.
#pragma once

#include "fanfold/Debug/StopPoint.h"
#include "fanfold/Sim/Processor.h"

namespace fanfold {

class StopPointSet {
public:
  StopPointSet(const Processor &processor, const Program &program)
      : processor(processor), program(program) {}

  /// What the processor is to look for.
  StopPoints arm() const;
  /// The first point that a stop of the processor's is a hit of.
  std::optional<Hit> test(Stop stop) const;
  /// The same for a forward motion, which counts each hit and passes over those
  /// that are to be ignored.
  std::optional<Hit> count(Stop stop);
  bool isAtLanding() const;

  std::vector<StopPoint> all;
  /// The addresses to which the routines that the engine has called may return.
  std::vector<Word> landings;
  /// When each point was last counted, as one arrival may be asked about twice.
  std::map<unsigned, std::uint64_t> countedAt;
  unsigned numbersUsed = 0;

private:
  bool matches(const StopPoint &point, Stop stop, Hit &hit) const;
  bool isAt(const StopPoint::Code &code) const;
  bool wasTouched(const StopPoint::Data &data, Hit &hit) const;
  bool holds(const StopPoint &point) const;

  const Processor &processor;
  const Program &program;
};

} // namespace fanfold
