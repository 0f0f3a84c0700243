// One-inch tape seen from above as it moves to the left: ten frames to the
// inch, with bit 0 at the top and the feed holes between bits 2 and 3. A bar
// under the tape marks each part, and its label is repeated on every row.

#include "fanfold/Tape/Picture.h"

#include "fanfold/Support/Svg.h"
#include "fanfold/Tape/Scan.h"

#include "llvm/Support/MathExtras.h"

namespace fanfold {
namespace {

constexpr double tapeWidth = 25.4;
constexpr double pitch = 2.54;
constexpr double feedLine = 9.96;
constexpr double holeRadius = 0.915;
constexpr double feedRadius = 0.585;
constexpr std::size_t framesPerRow = 100;

constexpr double margin = 6;
constexpr double captionHeight = 8;
constexpr double rowHeight = tapeWidth + 13;
constexpr double labelSize = 3;
/// The width of a letter, which is a little more than in most monospaced fonts.
constexpr double letterWidth = 0.62 * labelSize;
constexpr double pageWidth = framesPerRow * pitch + 2 * margin;

constexpr llvm::StringRef grey = "#6b7280";
constexpr llvm::StringRef blue = "#1d4ed8";
constexpr llvm::StringRef green = "#047857";
constexpr llvm::StringRef red = "#dc2626";

struct Part {
  std::size_t firstFrame;
  std::size_t endFrame;
  std::string label;
  std::string shortLabel; ///< For when the label is longer than its bar.
  llvm::StringRef colour;
};

std::vector<Part> partsOf(const TapeScan &scan) {
  std::vector<Part> parts;
  if (const std::optional<BootstrapSection> &section = scan.bootstrap) {
    parts.push_back(
        {section->firstFrame, section->dataFrame, "leader of 351", "", grey});
    parts.push_back({section->dataFrame, section->endFrame,
                     scan.blocks.empty() ? "bootstrap format"
                                         : "loader, in bootstrap format",
                     "bootstrap", section->damage.empty() ? green : red});
  }
  for (const Junk &junk : scan.junk)
    parts.push_back(
        {junk.firstFrame, junk.endFrame, "skipped by the loader", "", grey});
  for (auto [index, scanned] : llvm::enumerate(scan.blocks)) {
    bool isSound = scanned.damage == Damage::None;
    std::string number = std::to_string(index + 1);
    std::string label = "block " + number + ": " + describeLoad(scanned);
    parts.push_back({scanned.firstFrame, scanned.endFrame,
                     isSound ? label : label + ", damaged",
                     scanned.isEnd() ? "end" : number, isSound ? blue : red});
  }
  return parts;
}

double columnLeft(std::size_t column) {
  return margin + static_cast<double>(column) * pitch;
}

double rowTop(std::size_t row) {
  return margin + captionHeight + static_cast<double>(row) * rowHeight;
}

void drawRow(ByteView frames, double top, SvgWriter &svg) {
  svg.rect(margin, top, columnLeft(frames.size()) - margin, tapeWidth,
           R"(fill="#f3dfa2")");
  for (auto [column, frame] : llvm::enumerate(frames)) {
    double x = columnLeft(column) + pitch / 2;
    svg.circle(x, top + feedLine, feedRadius);
    for (int bit = 0; bit < 8; ++bit)
      if (frame >> bit & 1)
        svg.circle(x, top + feedLine + (bit < 3 ? bit - 3 : bit - 2) * pitch,
                   holeRadius);
  }
}

/// A label may run on as far as `freeFrame`, where the next one begins.
void drawPart(const Part &part, std::size_t freeFrame, SvgWriter &svg) {
  std::string fill = "fill=\"" + part.colour.str() + "\"";
  for (std::size_t at = part.firstFrame; at < part.endFrame;) {
    std::size_t row = at / framesPerRow;
    std::size_t rowStart = row * framesPerRow;
    auto xOf = [&](std::size_t frame) {
      return columnLeft(std::min(frame - rowStart, framesPerRow));
    };
    double x = xOf(at) + 0.3;
    double y = rowTop(row) + tapeWidth + 1.2;
    svg.rect(x, y, xOf(part.endFrame) - 0.3 - x, 0.8, fill);
    auto fits = [&](const std::string &label) {
      return x + static_cast<double>(label.size()) * letterWidth <=
             xOf(freeFrame);
    };
    const std::string &label = fits(part.label) ? part.label : part.shortLabel;
    if (!label.empty() && fits(label))
      svg.text(x, y + 1.4 + labelSize, label, fill);
    at = rowStart + framesPerRow;
  }
}

} // namespace

void drawTape(ByteView frames, llvm::StringRef caption,
              llvm::raw_ostream &out) {
  std::size_t rows = llvm::divideCeil(frames.size(), framesPerRow);
  SvgWriter svg(out, pageWidth, rowTop(rows), "mm");
  svg.rect(0, 0, pageWidth, rowTop(rows), R"(fill="white")");
  svg.beginGroup(R"(fill="#292524" font-family="monospace" font-size="3")");
  svg.text(margin, margin + labelSize, caption, R"(font-size="4")");
  for (std::size_t row = 0; row < rows; ++row)
    drawRow(frames.drop_front(row * framesPerRow).take_front(framesPerRow),
            rowTop(row), svg);

  std::vector<Part> parts = partsOf(scanTape(frames));
  std::ranges::sort(parts, {}, &Part::firstFrame);
  for (std::size_t i = 0; i < parts.size(); ++i)
    drawPart(parts[i],
             i + 1 < parts.size() ? parts[i + 1].firstFrame : SIZE_MAX, svg);
  svg.endGroup();
}

} // namespace fanfold
