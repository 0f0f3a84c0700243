// A card is a block by another name, so a deck is read into a Tape. Cards that
// people type may hold words (more than three digits) as well as bytes.

#include "fanfold/Tape/Cards.h"

#include "Lines.h"
#include "fanfold/Support/Octal.h"

#include "llvm/Support/Format.h"
#include "llvm/Support/raw_ostream.h"

namespace fanfold {
namespace {

/// A card holds as many bytes as fit in 80 columns.
constexpr std::size_t bytesPerCard = 16;
constexpr std::size_t byteDigits = 3;
constexpr unsigned textCard = 0;
constexpr unsigned transferCard = 1;

class CardReader {
public:
  CardReader(const InputFile &file, Diagnostics &diags)
      : name(file.name), lines(file.text), diags(diags) {}

  std::optional<Tape> readDeck();

private:
  std::optional<Block> readCard();
  bool readContents(Bytes &data);
  std::optional<unsigned> readNumber(llvm::StringRef field, unsigned radix,
                                     unsigned max, llvm::StringRef expected);
  std::nullopt_t error(llvm::StringRef field, const llvm::Twine &message) {
    diags.error(lines.locate(name, field), message);
    return std::nullopt;
  }

  llvm::StringRef name;
  Lines lines;
  Diagnostics &diags;
};

std::optional<unsigned> CardReader::readNumber(llvm::StringRef field,
                                               unsigned radix, unsigned max,
                                               llvm::StringRef expected) {
  unsigned value = 0;
  if (field.getAsInteger(radix, value) || value > max)
    return error(field, "expected " + expected);
  return value;
}

bool CardReader::readContents(Bytes &data) {
  for (llvm::StringRef field; !(field = lines.takeField()).empty();) {
    bool isWord = field.size() > byteDigits;
    std::optional<unsigned> value =
        readNumber(field, 8, isWord ? 0177777 : 0377,
                   "an octal byte up to 377, or a six-digit word up to 177777");
    if (!value)
      return false;
    data.push_back(*value);
    if (isWord)
      data.push_back(*value >> 8);
  }
  return true;
}

std::optional<Block> CardReader::readCard() {
  llvm::StringRef typeField = lines.takeField();
  llvm::StringRef countField = lines.takeField();
  llvm::StringRef addressField = lines.takeField();
  std::optional<unsigned> type = readNumber(
      typeField, 10, transferCard, "a card type: 0 for text, 1 for transfer");
  if (!type)
    return std::nullopt;
  std::optional<unsigned> count =
      *type == textCard
          ? readNumber(countField, 10, maxBlockSize,
                       "a decimal count of bytes, up to 32767")
          : readNumber(countField, 10, 0, "a count of 0 on the transfer card");
  if (!count)
    return std::nullopt;
  std::optional<unsigned> address =
      readNumber(addressField, 8, 0177777, "an octal address up to 177777");
  Block block;
  if (!address || !readContents(block.data))
    return std::nullopt;
  if (block.data.size() != *count)
    return error(
        countField,
        "the count is " + llvm::Twine(*count) + ", but the card holds " +
            plural(block.data.size(), "byte") +
            "; a field of more than three digits is a word, and counts as two");
  if (*type == textCard && *count == 0)
    return error(countField, "a text card must hold at least one byte");
  if (*address + *count > addressSpaceSize)
    return error(addressField, "the card's contents run past address 177777");
  block.address = *address;
  return block;
}

std::optional<Tape> CardReader::readDeck() {
  Tape tape;
  bool isSound = true;
  while (lines.next() && (isSound || !diags.reachedErrorLimit())) {
    std::optional<Block> block = readCard();
    isSound = isSound && block;
    if (block)
      tape.blocks.push_back(std::move(*block));
  }
  if (!isSound)
    return std::nullopt;
  if (llvm::none_of(tape.blocks, std::mem_fn(&Block::isEnd))) {
    diags.error(inFile(name), "the deck has no transfer card; end it with "
                              "'1 0 ADDRESS', or '1 0 1' for no start");
    return std::nullopt;
  }
  return tape;
}

} // namespace

bool isCardDeck(llvm::StringRef text) {
  Lines lines(text);
  auto isNumber = [](llvm::StringRef field) {
    return !field.empty() && llvm::all_of(field, llvm::isDigit);
  };
  return lines.next() && isNumber(lines.takeField()) &&
         isNumber(lines.takeField());
}

std::optional<Tape> readCards(const InputFile &file, Diagnostics &diags) {
  return CardReader(file, diags).readDeck();
}

void writeCards(const Tape &tape, llvm::raw_ostream &out) {
  for (const Block &card : reblock(tape, bytesPerCard).blocks) {
    out << (card.isEnd() ? transferCard : textCard)
        << llvm::format_decimal(card.data.size(), 3) << ' '
        << octal(card.address);
    for (Byte byte : card.data)
      out << ' ' << octal(byte, byteDigits);
    out << '\n';
  }
}

} // namespace fanfold
