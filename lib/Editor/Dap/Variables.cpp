#include "Variables.h"

#include "Breakpoints.h"
#include "fanfold/Debug/Describe.h"
#include "fanfold/ISA/Instruction.h"

namespace fanfold::dap {
namespace {

using Kind = Storage::Kind;
using Layout = DataLayout;

bool wantsHex(const Object &arguments) {
  const Object *format = arguments.getObject("format");
  return format && format->getBoolean("hex").value_or(false);
}

unsigned elementBytes(const Storage &storage) {
  return storage.layout == Layout::Words ? 2 : 1;
}

/// 0 for whatever is not an array.
unsigned elementCount(const std::optional<Storage> &storage) {
  if (!storage || storage->kind != Kind::Memory)
    return 0;
  unsigned count = storage->bytes / elementBytes(*storage);
  return count > 1 ? count : 0;
}

Storage elementOf(Storage array, unsigned index) {
  array.bytes = elementBytes(array);
  array.index += index * array.bytes;
  if (array.layout == Layout::Text)
    array.layout = Layout::Bytes;
  return array;
}

} // namespace

Variables::Variables(Target &target)
    : engine(target.engine()), program(target.program()) {
  addRegisters();
  addSymbols();
  addDevices();
}

std::size_t Variables::add(std::size_t parent, llvm::StringRef name,
                           std::optional<Storage> storage) {
  nodes[parent].children.push_back(nodes.size());
  nodes.push_back({toUtf8(name), storage});
  return nodes.size() - 1;
}

void Variables::addRegisters() {
  std::size_t scope = add(0, "Registers");
  for (Word number = 0; number <= programCounter; ++number)
    add(scope, registerName(number), Storage{Kind::Register, number});
  add(scope, "PSW", Storage{Kind::Register, pswRegister});

  constexpr std::array<std::pair<llvm::StringLiteral, Word>, 6> fields{
      {{"N", 010},
       {"Z", 04},
       {"V", 02},
       {"C", 01},
       {"T", 020},
       {"Priority", 0340}}};
  scope = add(0, "Flags");
  for (auto [name, mask] : fields)
    add(scope, name, Storage{Kind::PswField, 0, mask});

  if (!hasFeature(engine.processor().model(), Feature::Fp11))
    return;
  scope = add(0, "Floating point");
  for (Word number = 0; number < floatAccumulators; ++number)
    add(scope, "AC" + std::to_string(number),
        Storage{Kind::Accumulator, number});
  add(scope, "FPS", Storage{Kind::FloatStatus});
}

void Variables::addSymbols() {
  std::size_t scope = add(0, "Symbols");
  for (const Variable &variable : findVariables(program))
    symbolNodes[variable.symbol] =
        add(scope, variable.name,
            Storage{Kind::Memory, variable.place.address, 0, variable.bytes,
                    variable.place.segment, variable.layout});
}

void Variables::addDevices() {
  std::size_t scope = add(0, "Devices");
  for (auto [index, device] : llvm::enumerate(engine.run().devices())) {
    std::size_t node = add(scope, device.name,
                           Storage{Kind::Device, static_cast<Word>(index)});
    for (auto [name, address] : device.registers)
      add(node, name, Storage{Kind::DeviceRegister, address});
  }
}

Object Variables::scopes() const {
  Array scopes;
  for (std::size_t index : nodes.front().children)
    scopes.push_back(Object{{"name", nodes[index].name},
                            {"variablesReference", index},
                            {"namedVariables", nodes[index].children.size()},
                            {"expensive", false}});
  (*scopes.front().getAsObject())["presentationHint"] = "registers";
  return Object{{"scopes", std::move(scopes)}};
}

const Variables::Node &
Variables::referencedNode(const Object &arguments) const {
  std::int64_t index = requiredNumber(arguments, "variablesReference");
  if (index <= 0 || index >= std::ssize(nodes))
    throw DebugError("no variables have the reference " + llvm::Twine(index));
  return nodes[index];
}

Object Variables::describe(const Node &node, const Object &arguments) const {
  const Storage &storage = *node.storage;
  Object variable{
      {"name", node.name},
      {"value", toUtf8(describeStored(engine, storage, wantsHex(arguments)))},
      {"variablesReference", 0}};
  if (unsigned count = elementCount(storage))
    variable["indexedVariables"] = count;
  if (!node.children.empty() || elementCount(storage) != 0)
    variable["variablesReference"] = &node - nodes.data();
  if (std::optional<Word> address = addressToShow(engine, storage))
    variable["memoryReference"] = memoryReference(*address);
  if (storage.kind == Kind::Register)
    variable["evaluateName"] = node.name;
  if (storage.kind == Kind::Device)
    variable["presentationHint"] = Object{{"attributes", {"readOnly"}}};
  return variable;
}

Object Variables::variables(const Object &arguments) const {
  const Node &parent = referencedNode(arguments);
  std::int64_t elements = elementCount(parent.storage);
  std::int64_t first =
      std::max<std::int64_t>(optionalNumber(arguments, "start"), 0);
  std::int64_t end = elements + std::ssize(parent.children);
  if (std::int64_t count = optionalNumber(arguments, "count"); count > 0)
    end = std::min(end, first + count);
  if (optionalText(arguments, "filter") ==
      (elements != 0 ? "named" : "indexed"))
    end = 0;
  Array variables;
  for (std::int64_t index = first; index < end; ++index)
    variables.push_back(
        elements == 0
            ? describe(nodes[parent.children[index]], arguments)
            : describe({"[" + std::to_string(index) + (index < 8 ? "]" : ".]"),
                        elementOf(*parent.storage, index)},
                       arguments));
  return Object{{"variables", std::move(variables)}};
}

Storage Variables::childNamed(const Object &arguments) const {
  const Node &parent = referencedNode(arguments);
  llvm::StringRef name = requiredText(arguments, "name");
  for (std::size_t child : parent.children)
    if (name.equals_insensitive(nodes[child].name))
      return *nodes[child].storage;
  unsigned index = 0;
  if (name.trim("[].").getAsInteger(10, index) ||
      index >= elementCount(parent.storage))
    throw DebugError(parent.name + " has no " + name);
  return elementOf(*parent.storage, index);
}

const Variables::Node *Variables::findSymbol(llvm::StringRef name) const {
  auto found = symbolNodes.find(program.findSymbol(name, engine.pc()));
  return found == symbolNodes.end() ? nullptr : &nodes[found->second];
}

/// As for `set`: a register, or an address with or without a star, or a byte.
Storage Variables::parseStorage(llvm::StringRef text) const {
  text = text.trim();
  if (std::optional<unsigned> number = parseRegister(text))
    return {Kind::Register, static_cast<Word>(*number)};
  if (const Node *node = findSymbol(text))
    return *node->storage;
  bool isByte = consumeByteOrStar(text);
  ProgramAddress place = engine.compile(text).evaluatePlace(engine.processor());
  return {Kind::Memory,
          place.address,
          0,
          static_cast<Word>(isByte ? 1 : 2),
          place.segment,
          isByte ? Layout::Bytes : Layout::Words};
}

Object Variables::assign(const Storage &storage, const Object &arguments) {
  store(engine, storage, requiredText(arguments, "value"));
  return Object{
      {"value", toUtf8(describeStored(engine, storage, wantsHex(arguments)))}};
}

Object Variables::setVariable(const Object &arguments) {
  return assign(childNamed(arguments), arguments);
}

Object Variables::setExpression(const Object &arguments) {
  return assign(parseStorage(requiredText(arguments, "expression")), arguments);
}

/// One who names a label of data most likely wants what is there.
Object Variables::evaluate(llvm::StringRef text,
                           const Object &arguments) const {
  Object answer;
  std::optional<unsigned> number = parseRegister(text);
  if (const Node *node = number ? nullptr : findSymbol(text)) {
    answer = describe(*node, arguments);
    answer["result"] = *answer.get("value");
    answer.erase("value");
    answer.erase("name");
    return answer;
  }
  Word value = engine.evaluate(text);
  return Object{{"result", number == pswRegister
                               ? describePsw(value)
                               : toUtf8(describeWord(program, value,
                                                     wantsHex(arguments)))},
                {"variablesReference", 0},
                {"memoryReference", memoryReference(value)}};
}

Object Variables::dataBreakpointInfo(const Object &arguments) const {
  llvm::StringRef name = requiredText(arguments, "name");
  Object refusal{{"dataId", nullptr}};
  Storage storage;
  try {
    if (optionalNumber(arguments, "variablesReference") != 0)
      storage = childNamed(arguments);
    else if (arguments.getBoolean("asAddress").value_or(false))
      storage.index = checkedAddress(referencedAddress(arguments, "name"));
    else
      storage = parseStorage(name);
  } catch (const DebugError &error) {
    refusal["description"] = toUtf8(error.what());
    return refusal;
  }
  if (storage.kind == Kind::Register && storage.index != programCounter)
    return Object{{"dataId", name.trim().str()},
                  {"description", name.str()},
                  {"accessTypes", {"write"}}};
  if (storage.kind != Kind::Memory && storage.kind != Kind::DeviceRegister) {
    refusal["description"] =
        "only memory and registers other than the PC can be watched";
    return refusal;
  }
  std::int64_t bytes = optionalNumber(arguments, "bytes");
  StopPoint::Data data{{storage.index, bytes > 0
                                           ? static_cast<std::uint32_t>(bytes)
                                           : storage.bytes},
                       StopPoint::Data::Access::Change,
                       storage.segment};
  return Object{{"dataId", Breakpoints::dataId(data)},
                {"description", toUtf8(describeTarget({data}, program))},
                {"accessTypes", {"read", "write", "readWrite"}}};
}

} // namespace fanfold::dap
