// The bootstrap stores each frame at xx7400 plus an offset, then adds one to
// the offset. The offset is a word of its own code and starts out pointing at
// itself, so a tape steers it:
//
//   351 ...      leader: sets the offset to 351, which steps back to 352
//   N - 1        the first offset
//   bytes        memory up to the bootstrap, then its first three words again
//   373          lands on the offset and aims it at the closing branch
//   D            that branch's new displacement, which leads into the program

#include "fanfold/Tape/Bootstrap.h"

#include "fanfold/Support/ByteStream.h"
#include "fanfold/Support/Octal.h"
#include "fanfold/Support/Radix50.h"

#include "llvm/ADT/StringExtras.h"
#include "llvm/Support/MathExtras.h"

namespace fanfold {
namespace {

constexpr Word pageSize = 0400;
constexpr Word offsetWordOffset = 0352;
constexpr Word branchOffset = 0374;
/// A branch is relative to the word after it.
constexpr Word branchOrigin = branchOffset + 2;
/// Offset 0 would take a frame of 377, which carries into the high byte.
constexpr Word lowestOffset = 1;
/// So many frames of 351 are a leader, whatever follows them.
constexpr std::size_t unmistakableLeader = 8;
constexpr std::size_t mostWrongHoles = 8;
constexpr Word nopInstruction = 0240;
constexpr Word moverTableOffset = 2;

/// The last character is the version of the table's layout.
Word moverSignature() { return *packRadix50("FF1"); }

Bytes bootstrapBytes(unsigned memoryKiB) {
  Bytes bytes;
  for (Word word : bootstrapWords(memoryKiB))
    ByteWriter(bytes).word(word);
  return bytes;
}

/// Follows the bootstrap from the end of the leader to its branch.
void readSection(ByteView frames, unsigned memoryKiB,
                 BootstrapSection &section) {
  Word page = loaderPage(memoryKiB);
  Bytes bootstrap = bootstrapBytes(memoryKiB);
  Tape stored;
  unsigned offset = offsetWordOffset;
  section.damage = "the tape ends before the bootstrap is told where to go";
  for (section.endFrame = section.dataFrame; section.endFrame < frames.size();
       ++offset) {
    Byte frame = frames[section.endFrame++];
    if (offset == offsetWordOffset) {
      offset = frame;
    } else if (offset < bootstrapOffset) {
      appendData(stored, page + offset, frame);
    } else if (offset == branchOffset) {
      int words = llvm::SignExtend32<8>(frame);
      stored.blocks.push_back(
          {static_cast<Word>(page + branchOrigin + 2 * words), {}});
      section.damage.clear();
      break;
    } else if (offset >= pageSize ||
               frame != bootstrap[offset - bootstrapOffset]) {
      section.damage = "frame " + std::to_string(section.endFrame - 1) +
                       " would wreck the bootstrap; frames before it are "
                       "damaged, lost or added";
      break;
    }
  }
  section.image = toImage(stored);
}

Bytes moverTable(llvm::ArrayRef<ByteRange> ranges, Word transfer) {
  Bytes table;
  ByteWriter writer(table);
  writer.word(moverSignature());
  for (const ByteRange &range : ranges) {
    writer.word(range.bytes.size());
    writer.word(range.address);
    writer.bytes(range.bytes);
    if (table.size() % 2 != 0)
      writer.byte(0);
  }
  writer.word(0);
  writer.word(transfer);
  return table;
}

} // namespace

Word loaderPage(unsigned memoryKiB) {
  return std::min(memoryKiB, defaultMemoryKiB) / 8 * 020000 - pageSize;
}

std::array<Word, 14> bootstrapWords(unsigned memoryKiB, Word readerStatus) {
  Word page = loaderPage(memoryKiB);
  // clang-format off
  return {0016701, 0000026,          // START:  MOV   DEVICE,R1
          0012702, offsetWordOffset, // LOOP:   MOV   #352,R2
          0005211,                   //         INC   (R1)
          0105711,                   // WAIT:   TSTB  (R1)
          0100376,                   //         BPL   WAIT
          0116162, 0000002, page,    //         MOVB  2(R1),xx7400(R2)
          0005267, 0177756,          //         INC   LOOP+2
          0000765,                   //         BR    LOOP
          readerStatus};             // DEVICE:
  // clang-format on
}

std::optional<BootstrapSection> findBootstrapSection(ByteView frames,
                                                     unsigned memoryKiB) {
  auto isLeader = [](Byte frame) { return frame == bootstrapLeader; };
  BootstrapSection section;
  section.firstFrame = frames
                           .take_until([&](Byte frame) {
                             return isLeader(frame) || frame == blockStart;
                           })
                           .size();
  std::size_t leader =
      frames.drop_front(section.firstFrame).take_while(isLeader).size();
  if (leader == 0)
    return std::nullopt;
  section.dataFrame = section.firstFrame + leader;
  readSection(frames, memoryKiB, section);
  if (!section.damage.empty() && leader < unmistakableLeader)
    return std::nullopt;
  return section;
}

bool fitsLoaderPage(const Image &image, unsigned memoryKiB) {
  Word page = loaderPage(memoryKiB);
  auto isInside = [&](std::uint32_t first, std::uint32_t end) {
    return first >= page + 0U + lowestOffset &&
           end <= page + 0U + bootstrapOffset;
  };
  return !image.ranges.empty() && image.hasStart() &&
         isInside(image.transfer, image.transfer + 2) &&
         llvm::all_of(image.ranges, [&](const ByteRange &range) {
           return isInside(range.address, range.end());
         });
}

Bytes punchBootstrap(const Image &image, const TapeLayout &layout) {
  Bytes page(bootstrapOffset);
  std::size_t first = bootstrapOffset;
  for (const ByteRange &range : image.ranges) {
    first = std::min<std::size_t>(first, range.address % pageSize);
    llvm::copy(range.bytes, page.begin() + range.address % pageSize);
  }
  Bytes frames(std::max<std::size_t>(layout.leader, 1), bootstrapLeader);
  ByteWriter writer(frames);
  writer.byte(first - 1);
  writer.bytes(ByteView(page).drop_front(first));
  writer.bytes(ByteView(bootstrapBytes(defaultMemoryKiB))
                   .take_front(offsetWordOffset - bootstrapOffset));
  writer.byte(branchOffset - 1);
  writer.byte((image.transfer % pageSize - branchOrigin) / 2);
  appendTitle(frames, layout.title);
  frames.resize(frames.size() + layout.trailer);
  return frames;
}

Bytes punchStrip(const Image &loader, const Tape &program,
                 const TapeLayout &layout) {
  Image unhalting = loader;
  Word page = loader.transfer / pageSize * pageSize;
  unhalting.ranges.push_back(
      {static_cast<Word>(page + loaderSwitchesOffset), {nopInstruction, 0}});
  // The bootstrap would take a title for data, but the loader passes over it.
  Bytes frames = punchBootstrap(unhalting, {layout.leader, 0, layout.title});
  ByteWriter(frames).bytes(
      punchLda(program, {0, layout.trailer, "", layout.afterBlocks}));
  return frames;
}

void findWrongHoles(BootstrapSection &section, ByteView frames,
                    llvm::ArrayRef<Image> loaders) {
  const TapeLayout bare = {/*leader=*/1, /*trailer=*/0, ""};
  ByteView actual =
      frames.take_front(section.endFrame).drop_front(section.dataFrame);
  std::optional<std::vector<std::string>> fewest;
  for (const Image &loader : loaders) {
    for (const Bytes &tape :
         {punchBootstrap(loader, bare), punchStrip(loader, {}, bare)}) {
      std::vector<std::string> wrong;
      for (auto [index, expected] :
           llvm::enumerate(ByteView(tape).drop_front(bare.leader)))
        if (index >= actual.size())
          wrong.emplace_back("the end is missing");
        else if (actual[index] != expected)
          wrong.push_back("frame " + std::to_string(section.dataFrame + index) +
                          " is " + octal(actual[index], 3) + ", not " +
                          octal(expected, 3));
      if (!fewest || wrong.size() < fewest->size())
        fewest = std::move(wrong);
    }
  }
  if (section.damage.empty() && fewest && !fewest->empty() &&
      fewest->size() <= mostWrongHoles)
    section.damage =
        "this is Fanfold's loader, but " + llvm::join(*fewest, "; ");
}

std::optional<Image> packForMover(const Image &program, const Image &mover,
                                  unsigned memoryKiB, const Location &at,
                                  Diagnostics &diags) {
  std::vector<ByteRange> ranges = program.mergedRanges();
  Bytes table = moverTable(ranges, program.transfer);
  Word tableAddress = loaderPage(defaultMemoryKiB) + moverTableOffset;
  std::size_t room = mover.ranges.front().address - tableAddress;
  Word page = loaderPage(memoryKiB);
  std::string inPlace =
      describeRange(page + lowestOffset, bootstrapOffset - lowestOffset) +
      " (" + plural(bootstrapOffset - lowestOffset, "byte") + ")";
  if (table.size() > room) {
    std::size_t size = 0;
    for (const ByteRange &range : ranges)
      size += range.bytes.size();
    std::size_t overhead = moverTable({}, 0).size() + 4 * ranges.size();
    diags.error(at, "the program is too large for bootstrap format: it has " +
                        plural(size, "byte") + " in " +
                        plural(ranges.size(), "range") + ", and the limit is " +
                        plural(room - std::min(room, overhead), "byte") +
                        ", or all of " + inPlace +
                        " if it is linked there; use --bootable instead");
    return std::nullopt;
  }
  if (!ranges.empty() && ranges.back().end() > page) {
    diags.error(at, "in bootstrap format a program must end below " +
                        octal(page) + ", or lie and start within " + inPlace +
                        ", but this one reaches " +
                        octal(ranges.back().end() - 1));
    return std::nullopt;
  }
  Image packed = mover;
  packed.ranges.push_back({tableAddress, std::move(table)});
  return packed;
}

std::optional<Image> unpackFromMover(const Image &stored) {
  if (stored.ranges.size() != 1 ||
      stored.ranges.front().address % pageSize != moverTableOffset)
    return std::nullopt;
  ByteReader reader(stored.ranges.front().bytes);
  if (reader.word() != moverSignature())
    return std::nullopt;
  Tape program;
  while (Word count = reader.word()) {
    Word address = reader.word();
    program.blocks.push_back({address, reader.bytes(count).vec()});
    (void)reader.bytes(count % 2);
  }
  program.blocks.push_back({reader.word(), {}});
  if (reader.failed())
    return std::nullopt;
  return toImage(program);
}

} // namespace fanfold
