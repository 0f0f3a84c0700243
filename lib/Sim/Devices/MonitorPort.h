// The registers through which Fanfold's RT-11 monitor reaches the file service.
// No real machine has them; lib/Firmware/monitor/host.mac is their only user.
#pragma once

#include "fanfold/Rt11/FileService.h"
#include "fanfold/Sim/Bus.h"

namespace fanfold {

struct MonitorPortState {
  FileServiceState service{};
  Word frame = 0;
  /// When the monitor last asked for a command line, and there was none.
  std::optional<std::uint64_t> commandWantedAt{};
};

class MonitorPort final : public DeviceWith<MonitorPortState> {
public:
  MonitorPort(Bus &bus, const Rt11Job &job);

  DeviceInfo describe() const override;
  Word peek(Word address) const override;
  Word read(Word address) override;
  void write(Word address, Word value, Word mask) override;
  bool isSelfContained(Word /*address*/) const override { return false; }
  std::uint64_t activity() const override { return state.service.requests; }
  void forgetFuture() override { service.forgetFuture(); }

  /// Whether the keyboard's vector leads to the monitor, not to the program.
  bool takesKeys() const { return isMonitorsVector(060); }
  /// Whether the monitor is waiting for a command, with the command lines used
  /// up.
  bool awaitsCommand() const;
  const Rt11Result &result() const { return state.service.result; }
  std::optional<std::string> storeOpenFiles() const {
    return service.storeOpenFiles();
  }

private:
  class BusMemory final : public JobMemory {
  public:
    explicit BusMemory(Bus &bus) : bus(bus) {}
    std::uint32_t size() const override;
    Word read(Word address) const override;
    void write(Word address, Word value) override;

  private:
    Bus &bus;
  };

  bool isMonitorsVector(Word vector) const;
  void unsetTrapVectors();

  Bus &bus;
  BusMemory memory;
  FileService service;
};

} // namespace fanfold
