#include "Test/YamlTree.h"

#include "fanfold/Support/SourceText.h"

#include "llvm/ADT/SmallString.h"
#include "llvm/ADT/StringExtras.h"
#include "llvm/ADT/StringMap.h"
#include "llvm/Support/SourceMgr.h"
#include "llvm/Support/YAMLParser.h"

namespace fanfold {
namespace {

namespace yaml = llvm::yaml;

constexpr unsigned maxYamlDepth = 16;
/// This bounds the nodes and characters that aliases can multiply a file into.
constexpr std::size_t maxAliasedSize = 10'000'000;

std::size_t sizeOfTree(const YamlNode &node) {
  std::size_t size = 1 + node.value.text.size();
  for (const YamlNode::Ref &item : node.items)
    size += sizeOfTree(*item);
  for (const auto &[key, value] : node.entries)
    size += sizeOfTree(*key) + sizeOfTree(*value);
  return size;
}

/// YAML reads "\xFF" as a character, which takes two bytes of UTF-8. Here it
/// means one byte.
std::string escapesAsBytes(llvm::StringRef text) {
  constexpr char32_t lastByte = 0377;
  std::string bytes;
  while (!text.empty()) {
    Character next = firstCharacter(text);
    if (next.code && *next.code <= lastByte)
      bytes += static_cast<char>(*next.code);
    else
      bytes += next.spelling;
    text = text.drop_front(next.spelling.size());
  }
  return bytes;
}

class TreeReader {
public:
  explicit TreeReader(llvm::StringRef source) : source(source) {
    manager.setDiagHandler(
        [](const llvm::SMDiagnostic &error, void *self) {
          static_cast<TreeReader *>(self)->keep(error);
        },
        this);
  }

  YamlNode::Ref read() {
    yaml::Stream stream(source, manager, false);
    yaml::document_iterator document = stream.begin();
    YamlNode::Ref root = convert(document->getRoot(), {}, 0);
    if (++document != stream.end())
      fail(placeOf(document->getRoot(), {}),
           "a test file holds one YAML document, and more follows its end");
    checkSyntax();
    return root;
  }

private:
  /// LLVM is built without exceptions, so none may be thrown through it.
  void keep(const llvm::SMDiagnostic &error) {
    if (syntaxError)
      return;
    TestText at = placeOf(error.getLoc(), error.getLoc());
    llvm::StringRef line = error.getLineContents();
    std::string message =
        "this is not YAML: " + error.getMessage().rtrim(".!").lower();
    if (line.find_first_of("*@!&#%'") != llvm::StringRef::npos)
      message += quoteHint;
    syntaxError = {at, message};
  }

  void checkSyntax() const {
    if (syntaxError)
      throw TestMistake(*syntaxError);
  }

  [[noreturn]] void fail(const TestText &at, const llvm::Twine &message) const {
    checkSyntax();
    throw TestMistake{at, message.str()};
  }

  TestText placeOf(llvm::SMLoc begin, llvm::SMLoc end) const {
    auto offsetOf = [&](llvm::SMLoc at) -> std::size_t {
      return std::clamp(at.getPointer(), source.begin(), source.end()) -
             source.begin();
    };
    std::size_t offset = offsetOf(begin);
    return {"", offset, std::max(offsetOf(end), offset) - offset};
  }

  /// A missing value has no place of its own, and takes that of its key.
  TestText placeOf(const yaml::Node *node, const TestText &outer) const {
    if (!node || llvm::isa<yaml::NullNode>(node))
      return {"", outer.offset, outer.length};
    return placeOf(node->getSourceRange().Start, node->getSourceRange().End);
  }

  TestText placeOf(llvm::StringRef text) const {
    return placeOf(llvm::SMLoc::getFromPointer(text.begin()),
                   llvm::SMLoc::getFromPointer(text.end()));
  }

  YamlNode::Ref follow(llvm::StringRef alias) {
    YamlNode::Ref node = anchors.lookup(alias);
    if (!node)
      fail(placeOf(alias),
           "to YAML, *" + alias + " is an alias with no anchor" + quoteHint);
    aliasedSize += sizeOfTree(*node);
    if (aliasedSize > maxAliasedSize)
      fail(placeOf(alias), "the aliases stand for more than " +
                               llvm::Twine(maxAliasedSize) + " characters");
    return node;
  }

  static void readScalar(const yaml::ScalarNode &scalar, YamlNode &tree) {
    llvm::SmallString<64> storage;
    llvm::StringRef raw = scalar.getRawValue();
    llvm::StringRef text = scalar.getValue(storage);
    tree.kind = raw.find_first_of("\"'") == 0 ? YamlNode::Kind::Quoted
                                              : YamlNode::Kind::Bare;
    tree.value.text = llvm::isASCII(raw) ? escapesAsBytes(text) : text.str();
    tree.value.length = raw.rtrim().size();
  }

  YamlNode::Ref convert(yaml::Node *node, const TestText &outer,
                        unsigned depth) {
    YamlNode tree{.value = placeOf(node, outer)};
    if (!node || depth > maxYamlDepth)
      fail(tree.value, "this is nested deeper than any part of a test");
    if (!node->getRawTag().empty())
      fail(placeOf(node->getRawTag()),
           "to YAML, " + node->getRawTag() + " is a tag" + quoteHint);
    if (auto *alias = llvm::dyn_cast<yaml::AliasNode>(node))
      return follow(alias->getName());
    if (auto *scalar = llvm::dyn_cast<yaml::ScalarNode>(node)) {
      readScalar(*scalar, tree);
    } else if (auto *block = llvm::dyn_cast<yaml::BlockScalarNode>(node)) {
      tree = {YamlNode::Kind::Quoted,
              {block->getValue().str(), outer.offset, outer.length}};
    } else if (auto *list = llvm::dyn_cast<yaml::SequenceNode>(node)) {
      tree.kind = YamlNode::Kind::List;
      for (yaml::Node &item : *list)
        tree.items.push_back(convert(&item, tree.value, depth + 1));
    } else if (auto *map = llvm::dyn_cast<yaml::MappingNode>(node)) {
      tree.kind = YamlNode::Kind::Map;
      for (yaml::KeyValueNode &entry : *map) {
        YamlNode::Ref key = convert(entry.getKey(), tree.value, depth + 1);
        tree.entries.emplace_back(
            key, convert(entry.getValue(), key->value, depth + 1));
      }
    }
    checkSyntax();
    auto shared = std::make_shared<const YamlNode>(std::move(tree));
    if (!node->getAnchor().empty())
      anchors[node->getAnchor()] = shared;
    return shared;
  }

  llvm::StringRef source;
  llvm::SourceMgr manager;
  std::optional<TestMistake> syntaxError;
  llvm::StringMap<YamlNode::Ref> anchors;
  std::size_t aliasedSize = 0;
};

} // namespace

YamlNode::Ref readYamlTree(llvm::StringRef source) {
  return TreeReader(source).read();
}

} // namespace fanfold
