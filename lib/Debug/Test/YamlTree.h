// A YAML document as a tree. LLVM's parser gives each node once and in passing,
// and its YAML I/O keeps no places, which the messages about a test need.
#pragma once

#include "fanfold/Debug/TestFile.h"

namespace fanfold {

constexpr llvm::StringLiteral quoteHint =
    "; an expression that begins with one of * @ ! & # % ' needs double quotes";

/// This is thrown for the place in a test file that is wrong.
struct TestMistake {
  TestText at;
  std::string message;
};

struct YamlNode {
  enum class Kind : std::uint8_t { Empty, Bare, Quoted, List, Map };
  /// An alias shares the node of its anchor.
  using Ref = std::shared_ptr<const YamlNode>;

  Kind kind = Kind::Empty;
  /// Only a scalar has text, but every node has a place.
  TestText value{};
  std::vector<Ref> items{};
  std::vector<std::pair<Ref, Ref>> entries{};
};

/// Throws a TestMistake unless `source` is one well-formed document.
YamlNode::Ref readYamlTree(llvm::StringRef source);

} // namespace fanfold
