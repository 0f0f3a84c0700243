// The machine as the editor's tree of variables: registers, flags, the labelled
// data of the program, and devices. The tree's shape never changes, so it is
// built once, and a node's index is the protocol's variablesReference.
#pragma once

#include "Target.h"
#include "fanfold/Debug/Variables.h"

namespace fanfold::dap {

/// Where a variable's value is kept.
struct Storage {
  enum class Kind : std::uint8_t {
    Register,
    PswField, ///< The bits `mask` of the PSW.
    Accumulator,
    FloatStatus,
    Memory,
    DeviceRegister,
    Device, ///< Number `index` of Run::devices(); it cannot be set.
  };

  Kind kind = Kind::Memory;
  Word index = 0; ///< A number or an address.
  Word mask = 0;
  Word bytes = 2;
  SegmentId segment = ProgramAddress::resident;
  DataLayout layout = DataLayout::Words; ///< Of memory.
};

class Variables {
public:
  explicit Variables(Target &target);

  // These answer the requests of the same names.
  Object scopes() const;
  Object variables(const Object &arguments) const;
  Object setVariable(const Object &arguments);
  Object setExpression(const Object &arguments);
  Object dataBreakpointInfo(const Object &arguments) const;
  Object evaluate(llvm::StringRef text, const Object &arguments) const;

private:
  struct Node {
    std::string name;
    std::optional<Storage> storage{};
    std::vector<std::size_t> children{};
  };

  std::size_t add(std::size_t parent, llvm::StringRef name,
                  std::optional<Storage> storage = std::nullopt);
  void addRegisters();
  void addSymbols();
  void addDevices();
  const Node &referencedNode(const Object &arguments) const;
  Storage childNamed(const Object &arguments) const;
  const Node *findSymbol(llvm::StringRef name) const;
  Storage parseStorage(llvm::StringRef text) const;
  Object describe(const Node &node, const Object &arguments) const;
  Object assign(const Storage &storage, const Object &arguments);

  DebugEngine &engine;
  const Program &program;
  /// The first is the root, whose children are the scopes.
  std::vector<Node> nodes{1};
  std::map<const ImageSymbol *, std::size_t> symbolNodes;
};

// Values.cpp

std::string describeStored(const DebugEngine &engine, const Storage &storage,
                           bool isHex);
std::string describeWord(const Program &program, Word value, bool isHex);
/// The address that a memory view should open at, if there is one.
std::optional<Word> addressToShow(const DebugEngine &engine,
                                  const Storage &storage);
/// `text` is an expression, or a value as it was shown.
void store(DebugEngine &engine, const Storage &storage, llvm::StringRef text);

} // namespace fanfold::dap
