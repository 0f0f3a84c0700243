// --model, for the modules that were assembled without it.
#include "ModuleText.h"
#include "Steps.h"
#include "fanfold/Link/Messages.h"

namespace fanfold {

void checkInstructions(const Layout &layout, Model model, Diagnostics &diags) {
  for (const auto &copy : layout.copyFile) {
    if (copy->module.lines.entries.empty())
      continue;
    ModuleText text(copy->module);
    for (const LineEntry &line : copy->module.lines.entries) {
      if (!line.isCode || copy->slots[line.segment].dropped)
        continue;
      text.forEachInstruction(line, [&](const FetchedInstruction &fetched) {
        if (!fetched.opcode || !lacksInstruction(model, fetched.words[0]))
          return;
        const Instruction &instruction = instructionFor(*fetched.opcode);
        std::string advice = adviceFor(model, instruction.feature);
        Place place = placeOf(*copy, line.source);
        diags.error(place.location,
                    "the " + modelName(model) + " has no " +
                        instruction.mnemonic + " instruction, which is used " +
                        place.words + " of " + copy->file +
                        "; it is found on " + modelsWith(instruction.feature) +
                        ", so avoid it" +
                        (advice.empty() ? "" : " or " + advice));
      });
    }
  }
}

} // namespace fanfold
