// An absolute loader says nothing: it halts, or waits for ever. Here its PC and
// the reader's place on the tape are turned into the block and the cause.

#include "BootOperator.h"

#include "fanfold/ISA/ModelTraits.h"
#include "fanfold/Support/Octal.h"

namespace fanfold {
namespace {

class LoadCheck {
public:
  LoadCheck(const BootOperator &boot, const MountedTape &tape,
            std::size_t position, Diagnostics &diags)
      : boot(boot), machine(boot.machine), tape(tape), position(position),
        diags(diags), scan(scanTape(tape.frames, machine.setup.memoryKiB)),
        begun(llvm::count_if(scan.blocks, [&](const ScannedBlock &block) {
          return block.firstFrame < position;
        })) {}

  LoadResult run(Event ending, bool isOutOfTape);

private:
  LoadResult fail(const llvm::Twine &cause);
  std::optional<std::string> misplacedBlock() const;
  std::optional<std::size_t> firstDamagedBlock() const;
  std::string brokenLoader(Event ending) const;
  std::string badChecksum() const;
  std::string ranOut() const;
  bool hasReadEndBlock() const;

  const BootOperator &boot;
  const Machine &machine;
  const MountedTape &tape;
  std::size_t position;
  Diagnostics &diags;
  TapeScan scan;
  std::size_t begun; ///< Blocks that the reader has reached.
};

LoadResult LoadCheck::run(Event ending, bool isOutOfTape) {
  Word pc = machine.pc();
  bool isLoading = !boot.hasStarted();
  // A program may call the loader again, as DEC's PAL-11A does.
  bool hasSecondPart =
      begun != 0 &&
      (!hasReadEndBlock() || llvm::any_of(llvm::drop_end(scan.blocks),
                                          std::mem_fn(&ScannedBlock::isEnd)));
  bool isInLoader = boot.isInLoaderPage(pc) && (isLoading || hasSecondPart);
  if (ending == Event::Halted && isInLoader) {
    if (pc == boot.page + checksumHaltOffset)
      return fail(badChecksum());
    if (pc == boot.page + noStartHaltOffset) {
      diags.remark(inFile(tape.name),
                   "the tape is loaded but has no start address; give one with "
                   "--start, or name one on the program's .END");
      return LoadResult::NoStartAddress;
    }
  }
  if (isOutOfTape && (isInLoader || isLoading) &&
      (ending == Event::Stuck || ending == Event::Limit))
    return fail(ranOut());
  if (ending == Event::Limit || !isFinal(ending))
    return LoadResult::Loaded;
  // The loader passes over a block that has lost its first frame, and goes on.
  if (hasReadEndBlock()) {
    const std::optional<std::size_t> block = firstDamagedBlock();
    if (block && ending != Event::Fault)
      return fail("the loader passed over " + describeBlock(scan, *block) +
                  ", which is damaged; 'ff-tape verify' lists all the damage");
    if (block)
      diags.remark(inFile(tape.name),
                   describeBlock(scan, *block) +
                       " is damaged, which may explain what follows; 'ff-tape "
                       "verify' lists all the damage");
    return LoadResult::Loaded;
  }
  if (misplacedBlock())
    return fail("");
  if (isLoading && scan.isDamaged()) {
    reportDamage(scan, tape.name, diags);
    return LoadResult::Failed;
  }
  if (isLoading && isInLoader && ending != Event::Halted &&
      !scan.blocks.empty())
    return fail(brokenLoader(ending));
  return LoadResult::Loaded;
}

std::optional<std::size_t> LoadCheck::firstDamagedBlock() const {
  for (std::size_t index = 0; index < begun; ++index)
    if (scan.blocks[index].damage != Damage::None)
      return index;
  return std::nullopt;
}

std::string LoadCheck::brokenLoader(Event ending) const {
  if (ending == Event::Fault && !machine.setup.switches &&
      machine.processor.fault().address == switchRegister)
    return "its loader reads the switch register, which this machine lacks; "
           "punch it with --no-switch-register";
  return "the loader went wrong at " + octal(machine.pc()) +
         "; 'ff-tape verify' checks a loader's own frames";
}

/// A block in the wrong place explains whatever the loader did next.
LoadResult LoadCheck::fail(const llvm::Twine &cause) {
  diags.error(inFile(tape.name), "the tape did not load: " +
                                     misplacedBlock().value_or(cause.str()));
  return LoadResult::Failed;
}

bool LoadCheck::hasReadEndBlock() const {
  return llvm::any_of(scan.blocks, [&](const ScannedBlock &block) {
    return block.isEnd() && block.endFrame <= position;
  });
}

std::optional<std::string> LoadCheck::misplacedBlock() const {
  std::uint32_t offset = machine.setup.loadOffset();
  std::uint32_t limit = boot.page + loaderStackOffset;
  for (std::size_t index = 0; index < begun; ++index) {
    const Block &block = scan.blocks[index].block;
    std::uint32_t first = (block.address + offset) % addressSpaceSize;
    std::uint32_t end = first + block.data.size();
    if (block.isEnd() || end <= limit ||
        scan.blocks[index].damage != Damage::None)
      continue;
    bool canGrow = machine.setup.memoryKiB < defaultMemoryKiB;
    return describeBlock(scan, index) + " loads " + octal(first) + "-" +
           octal(end - 1) + ", " +
           (first < boot.page + 0400U ? "over the loader"
                                      : "beyond the end of memory") +
           "; a program must end below " + octal(limit) + ", so " +
           (canGrow ? "give the machine more --memory" : "link it lower");
  }
  return std::nullopt;
}

std::string LoadCheck::badChecksum() const {
  // With a wrong count, the loader has read on into the blocks that follow.
  std::optional<std::size_t> index = firstDamagedBlock();
  if (begun != 0 && scan.blocks[begun - 1].damage != Damage::None)
    index = begun - 1;
  if (!index)
    return "bad checksum at frame " + std::to_string(position - 1) +
           ", where the loader took stray frames for a block; 'ff-tape list' "
           "shows them";
  const ScannedBlock &block = scan.blocks[*index];
  std::string text = "bad checksum in " + describeBlock(scan, *index);
  if (block.damage == Damage::Checksum)
    text += ": expected " + octal(block.expectedChecksum, 3) + ", found " +
            octal(block.actualChecksum, 3);
  return text + "; 'ff-tape verify' lists all the damage";
}

std::string LoadCheck::ranOut() const {
  if (begun == 0)
    return "it ran out before its first block";
  std::string block = describeBlock(scan, begun - 1);
  const ScannedBlock &last = scan.blocks[begun - 1];
  if (last.damage != Damage::None)
    return "it ran out in " + block + "; the loader waits for the rest";
  if (last.isEnd())
    return "it ran out after " + block +
           ", which the loader did not take for the end; 'ff-tape verify' "
           "lists any damage";
  return "it ran out after " + block + ", with no end block";
}

} // namespace

LoadResult checkLoad(const BootOperator &boot, Event ending,
                     Diagnostics &diags) {
  // A program that overwrites the bootstrap has used whichever reader it was.
  const bool teletype =
      boot.isLoadingFromTeletype() || boot.tapeIn(false).position == 0;
  const Setup &setup = boot.machine.setup;
  std::size_t position = boot.tapeIn(teletype).position;
  const bool isOutOfTape = boot.tapeIn(teletype).isAtEnd();
  if (position == 0 || setup.startsInRom)
    return LoadResult::Loaded;
  for (const MountedTape &tape :
       teletype ? setup.teletypeTapes : setup.readerTapes) {
    position += tape.firstFrame;
    if (position <= tape.frames.size())
      return LoadCheck(boot, tape, position, diags).run(ending, isOutOfTape);
    position -= tape.frames.size();
  }
  return LoadResult::Loaded;
}

} // namespace fanfold
