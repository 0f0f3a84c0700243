// Shows and changes what a variable holds.

#include "Variables.h"
#include "fanfold/Debug/Describe.h"
#include "fanfold/Support/Octal.h"

#include "llvm/ADT/StringExtras.h"

#include <bit>

namespace fanfold::dap {
namespace {

using Kind = Storage::Kind;
using Layout = DataLayout;

constexpr unsigned elementsShown = 4;
constexpr unsigned charactersShown = 80;

std::string describeByte(Byte value, bool isHex) {
  std::string text = isHex ? hexadecimal(value, 2) : octal(value, 3);
  text += " (" + std::to_string(value) + ".";
  if (llvm::isPrint(static_cast<char>(value)))
    text += std::string(", '") + static_cast<char>(value) + "'";
  return text + ")";
}

std::string describeMemory(const DebugEngine &engine, const Storage &storage,
                           bool isHex) {
  const Processor &processor = engine.processor();
  if (!engine.program().isResident(storage.segment))
    return "not resident";
  if (storage.layout == Layout::Text) {
    std::string text;
    for (Word at = 0; at < std::min<Word>(storage.bytes, charactersShown); ++at)
      text += static_cast<char>(readByte(processor, storage.index + at));
    return quoted(llvm::StringRef(text).rtrim('\0')) +
           (storage.bytes > charactersShown ? "..." : "");
  }
  bool isBytes = storage.layout == Layout::Bytes;
  if (storage.bytes == 1)
    return describeByte(readByte(processor, storage.index), isHex);
  if (storage.bytes == 2 && !isBytes)
    return describeWord(engine.program(), readWord(processor, storage.index),
                        isHex);
  std::vector<std::string> elements;
  Word at = 0;
  for (; at < storage.bytes && elements.size() < elementsShown;
       at += isBytes ? 1 : 2)
    elements.push_back(isBytes
                           ? octal(readByte(processor, storage.index + at), 3)
                           : octal(readWord(processor, storage.index + at)));
  return llvm::join(elements, ", ") + (at < storage.bytes ? ", ..." : "");
}

void storeFloat(DebugEngine &engine, unsigned number, llvm::StringRef text) {
  double value = 0;
  std::optional<std::uint64_t> bits;
  if (!text.getAsDouble(value))
    bits = floatBits(value);
  if (!bits)
    throw DebugError("expected a decimal number that an FP11 can hold");
  engine.change([number, bits](Processor &processor) {
    processor.setFloatAccumulator(number, *bits);
  });
}

/// "001000 <START> (512.)" means 001000.
llvm::StringRef withoutAnnotations(llvm::StringRef text) {
  auto [number, rest] = text.split(' ');
  bool isAnnotated = (rest.starts_with("(") && rest.ends_with(")")) ||
                     (rest.starts_with("<") && rest.contains('>'));
  return isAnnotated && parseOctal(number) ? number : text;
}

} // namespace

std::string describeWord(const Program &program, Word value, bool isHex) {
  return isHex ? memoryReference(value) : describeValue(program, value);
}

std::string describeStored(const DebugEngine &engine, const Storage &storage,
                           bool isHex) {
  const Processor &processor = engine.processor();
  switch (storage.kind) {
  case Kind::Register:
    if (storage.index == pswRegister && !isHex)
      return describePsw(processor.psw());
    return describeWord(engine.program(),
                        readRegister(processor, storage.index), isHex);
  case Kind::PswField:
    return std::to_string((processor.psw() & storage.mask) >>
                          std::countr_zero(storage.mask));
  case Kind::Accumulator:
    return describeFloat(processor.floatAccumulator(storage.index));
  case Kind::FloatStatus:
    return octal(processor.floatStatus());
  case Kind::DeviceRegister:
    return octal(readDeviceRegister(processor, storage.index));
  case Kind::Device:
    return describeInterrupt(engine.run().devices()[storage.index], processor);
  case Kind::Memory:
    break;
  }
  try {
    return describeMemory(engine, storage, isHex);
  } catch (const DebugError &error) {
    return error.what();
  }
}

std::optional<Word> addressToShow(const DebugEngine &engine,
                                  const Storage &storage) {
  if (storage.kind == Kind::Register && storage.index != pswRegister)
    return engine.processor().reg(storage.index);
  if (storage.kind == Kind::Memory || storage.kind == Kind::DeviceRegister)
    return storage.index;
  return std::nullopt;
}

void store(DebugEngine &engine, const Storage &storage, llvm::StringRef text) {
  text = text.trim();
  if (storage.kind == Kind::Device)
    throw DebugError("set one of the device's registers instead");
  if (storage.kind == Kind::Accumulator) {
    storeFloat(engine, storage.index, text);
    return;
  }
  if (!engine.program().isResident(storage.segment))
    throw DebugError("its overlay is not resident");
  Word value = engine.evaluate(withoutAnnotations(text));
  if (storage.kind == Kind::Register) {
    engine.setRegister(storage.index, value);
  } else if (storage.kind == Kind::PswField) {
    int shift = std::countr_zero(storage.mask);
    if (value > storage.mask >> shift)
      throw DebugError("expected 0 to " + llvm::Twine(storage.mask >> shift));
    engine.setRegister(pswRegister, mergeBits(engine.processor().psw(),
                                              value << shift, storage.mask));
  } else if (storage.kind == Kind::FloatStatus) {
    engine.change(
        [=](Processor &processor) { processor.setFloatStatus(value); });
  } else if (storage.kind == Kind::DeviceRegister) {
    engine.change([address = storage.index, value](Processor &processor) {
      processor.bus().deviceAt(address)->write(address, value, 0177777);
    });
  } else if (storage.layout == Layout::Words) {
    engine.setWord(storage.index, value);
  } else {
    engine.setMemory(storage.index, static_cast<Byte>(value));
  }
}

} // namespace fanfold::dap
