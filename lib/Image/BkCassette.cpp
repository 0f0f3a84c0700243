// A recording is a pilot tone, a header of address, length and name, the bytes,
// and their checksum. Bits go lowest first, and a 1 is a longer pulse than a 0.
// The lengths and levels are those that pdpy11 records.
#include "fanfold/Image/BkFile.h"
#include "fanfold/Support/ByteStream.h"

#include "llvm/ADT/StringExtras.h"

namespace fanfold {
namespace {

/// So many samples at `level`, then so many at the low level.
struct Pulse {
  Byte level;
  std::size_t high;
  std::size_t low;
};

constexpr Byte toneLevel = 200;
constexpr Byte bitLevel = 208;
constexpr Byte lowLevel = 48;

struct Signal {
  void add(Pulse pulse, std::size_t count = 1) {
    for (; count != 0; --count) {
      samples.insert(samples.end(), pulse.high, pulse.level);
      samples.insert(samples.end(), pulse.low, lowLevel);
    }
  }

  void addBits(ByteView bytes, llvm::ArrayRef<Pulse> zero,
               llvm::ArrayRef<Pulse> one) {
    for (Byte byte : bytes)
      for (unsigned bit = 0; bit < 8; ++bit)
        for (Pulse pulse : (byte >> bit & 1) != 0 ? one : zero)
          add(pulse);
  }

  unsigned rate;
  Bytes samples{};
};

/// Each carry out of the sum is added back into it.
Bytes cassetteChecksum(ByteView data) {
  unsigned sum = 0;
  for (Byte byte : data) {
    sum += byte;
    sum = (sum & 0177777) + (sum >> 16);
  }
  return {static_cast<Byte>(sum), static_cast<Byte>(sum >> 8)};
}

Signal normalSignal(ByteView header, ByteView data) {
  constexpr Pulse tone{toneLevel, 2, 2};
  constexpr Pulse zero{bitLevel, 2, 2};
  constexpr Pulse one{bitLevel, 4, 4};
  Signal signal{21428};
  auto addMarker = [&](std::size_t tones) {
    signal.add(tone, tones);
    signal.add({toneLevel, 8, 8});
    signal.add(one);
  };
  auto addBytes = [&](ByteView bytes) {
    signal.addBits(bytes, {tone, zero}, {tone, one});
  };
  addMarker(4096);
  addMarker(10);
  addBytes(header);
  addMarker(10);
  addBytes(data);
  addBytes(cassetteChecksum(data));
  signal.add(tone, 200);
  return signal;
}

Signal turboSignal(ByteView header, ByteView data) {
  constexpr Pulse tone{toneLevel, 3, 3};
  constexpr Pulse zero{bitLevel, 1, 2};
  constexpr Pulse one{bitLevel, 3, 2};
  constexpr Pulse pause{lowLevel, 0, 4};
  Signal signal{40000};
  signal.add(tone, 1024);
  signal.add({toneLevel, 12, 12});
  for (ByteView part : {header, data}) {
    signal.addBits(part, zero, one);
    signal.add(pause);
  }
  signal.addBits(cassetteChecksum(data), zero, one);
  signal.add(tone, 2);
  return signal;
}

/// PCM of one channel, with a byte for each sample.
Bytes asWav(const Signal &signal) {
  constexpr std::size_t formatSize = 16;
  constexpr std::size_t headerAfterSize = 36;
  Bytes file;
  ByteWriter out(file);
  auto addLong = [&](std::size_t value) {
    out.word(value);
    out.word(value >> 16);
  };
  out.bytes(llvm::arrayRefFromStringRef("RIFF"));
  addLong(headerAfterSize + signal.samples.size());
  out.bytes(llvm::arrayRefFromStringRef("WAVEfmt "));
  addLong(formatSize);
  out.word(1);          // PCM.
  out.word(1);          // Channels.
  addLong(signal.rate); // Samples a second.
  addLong(signal.rate); // Bytes a second.
  out.word(1);          // Bytes a sample.
  out.word(8);          // Bits a sample.
  out.bytes(llvm::arrayRefFromStringRef("data"));
  addLong(signal.samples.size());
  out.bytes(signal.samples);
  return file;
}

} // namespace

Bytes recordCassette(ByteView bkFile, llvm::StringRef name,
                     CassetteSpeed speed) {
  constexpr std::size_t addressAndLength = 4;
  Bytes header = bkFile.take_front(addressAndLength).vec();
  llvm::append_range(header, name);
  header.resize(addressAndLength + cassetteNameSize, ' ');
  ByteView data = bkFile.drop_front(addressAndLength);
  return asWav(speed == CassetteSpeed::Normal ? normalSignal(header, data)
                                              : turboSignal(header, data));
}

} // namespace fanfold
