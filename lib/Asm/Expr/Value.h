// The value of an expression: sixteen bits, and what the linker must add.
#pragma once

#include "fanfold/Support/Units.h"

namespace fanfold::assembler {

/// The two sections that every module has.
constexpr uint32_t absoluteSection = 0;
constexpr uint32_t blankSection = 1;

struct Value {
  enum class Kind : uint8_t {
    Absolute,  ///< `base` is the ABS section that it lies in, if any.
    Relative,  ///< `base` is a section.
    External,  ///< `base` is the ID of an ER entry.
    Complex,   ///< Postfix terms for the linker.
    Undefined, ///< Not known yet, or already reported.
  };

  /// Worked out even if the value is undefined, with the unknown parts as 0,
  /// because DEC's first pass decides conditions on it.
  Word offset = 0;
  Kind kind = Kind::Absolute;
  bool isRegister = false;
  uint32_t base = 0;
  /// Of a complex value: its index in `Operators::complexes`. Of an undefined
  /// one: the node of `Fixups` that makes it, from 1.
  uint32_t complex : 31 = 0;
  /// It comes from a label or the dot, and not from a number.
  bool isAddress : 1 = false;

  /// DEC hands the linker the whole of a complex expression, constant parts
  /// too, and the linker divides unsigned. This is what that adds to `offset`.
  Word linkerExcess = 0;
  /// Bits 31-16, in a dialect that works on more than sixteen.
  Word high = 0;

  static Value fromWide(int32_t number) {
    return {.offset = static_cast<Word>(number),
            .high = static_cast<Word>(number >> 16)};
  }
  int32_t wide() const { return static_cast<int32_t>(high << 16 | offset); }
  Word linkerOffset() const { return offset + linkerExcess; }
  bool isAbsolute() const { return kind == Kind::Absolute; }
  /// The linker lays the parts of an ABS section end to end, so it can move
  /// even an absolute value. It leaves a constant alone.
  bool isConstant() const { return isAbsolute() && base == absoluteSection; }
  bool isUndefined() const { return kind == Kind::Undefined; }
  /// Whether the assembler knows where it is, so that a symbol can hold it.
  bool isLocated() const { return kind <= Kind::Relative; }

  /// Whether the distance between the two is known.
  bool sharesBase(const Value &other) const {
    return isLocated() && kind == other.kind &&
           (isAbsolute() || base == other.base);
  }
  bool isSameAs(const Value &other) const {
    return sharesBase(other) && offset == other.offset;
  }
};

constexpr Value undefinedValue{0, Value::Kind::Undefined};

} // namespace fanfold::assembler
