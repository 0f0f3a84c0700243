// Following the flow finds only the code that something names directly, and
// statistics alone mistake odd code for data. So the two take turns: each round
// divides memory into its likeliest code and data, given what the last round's
// flow has reached and what its instructions refer to.
#include "Analysis.h"

#include "Segmenter.h"

namespace fanfold::recover {

void analyse(Program &program, const Hints &hints, Diagnostics &diags) {
  constexpr unsigned rounds = 4;
  guessBounds(program);
  applyFormat(program);
  applyHints(program, hints, diags);
  Conventions conventions(program);
  divideIntoCodeAndData(program, conventions);
  for (unsigned round = 1; round < rounds; ++round) {
    traceFlow(program, conventions);
    countMentions(program);
    divideIntoCodeAndData(program, conventions);
  }
  traceFlow(program, conventions);
  countMentions(program);
  settleBounds(program);
  findPointers(program);
}

} // namespace fanfold::recover
