// The option handling that all tools share. Boost.Program_options splits the
// arguments; each option's handler then runs in command-line order.
//
// `names` is "long", "long,s" or ",s". Any option can be repeated.
#pragma once

#include "fanfold/Driver/Environment.h"

#include <functional>

namespace fanfold {

/// What follows an option.
struct OptionValue {
  enum class Kind : std::uint8_t {
    Plain,
    Text, ///< Only this kind can look like an option.
    Path,
    Output,           ///< A path that is written to.
    PathsAfterEquals, ///< As in "1=a.obj,b.obj".
  };

  constexpr OptionValue(const char *name, Kind kind = Kind::Plain,
                        const char *writtenWith = "")
      : name(name), kind(kind), writtenWith(writtenWith) {}

  llvm::StringRef name; ///< For the help. It is empty for a flag.
  Kind kind;
  /// The flag that makes an output of this path.
  llvm::StringRef writtenWith;
};

constexpr OptionValue pathValue(const char *name = "FILE") {
  return {name, OptionValue::Kind::Path};
}
constexpr OptionValue outputValue(const char *name = "FILE") {
  return {name, OptionValue::Kind::Output};
}
constexpr OptionValue textValue{"TEXT", OptionValue::Kind::Text};

class CommandLine {
public:
  /// -W and --error-limit act on `diagnostics`.
  explicit CommandLine(DiagnosticOptions &diagnostics)
      : diagnostics(diagnostics) {}

  /// Takes a value, or returns what is wrong with it ("expected ...").
  using Handler = std::function<Complaint(llvm::StringRef value)>;

  /// Starts a heading in --help for the options that follow.
  void group(llvm::StringRef title) { currentGroup = title.str(); }

  /// Has --help give only the names of the options that `add` adds, and refer
  /// to the tool that explains them.
  void abridge(llvm::StringRef tool, llvm::function_ref<void()> add);
  /// Has --help begin with these options, abridged or not.
  void lead(llvm::ArrayRef<llvm::StringRef> names);

  /// An option with no help is left out of --help.
  void option(llvm::StringRef names, OptionValue takes, llvm::StringRef help,
              Handler handler);
  void flag(llvm::StringRef names, bool &target, llvm::StringRef help);
  void text(llvm::StringRef names, OptionValue takes, std::string &target,
            llvm::StringRef help);
  void texts(llvm::StringRef names, OptionValue takes,
             std::vector<std::string> &target, llvm::StringRef help);

  /// An octal address or word. `T` is Word or std::optional<Word>.
  template <typename T>
  void word(llvm::StringRef names, OptionValue takes, T &target,
            llvm::StringRef help) {
    option(names, takes, help, [&target](llvm::StringRef value) {
      Word word = 0;
      Complaint complaint = parseWord(value, word);
      target = word;
      return complaint;
    });
  }

  /// A decimal count from `min` to `max`, into an integer or an optional one.
  template <typename T>
  void count(llvm::StringRef names, OptionValue takes, T &target,
             std::uint64_t min, std::uint64_t max, llvm::StringRef help) {
    option(names, takes, help, [&target, min, max](llvm::StringRef value) {
      std::uint64_t count = 0;
      Complaint complaint = parseCount(value, min, max, count);
      target = count;
      return complaint;
    });
  }

  /// One of a few words: choice<Format>("format", "FORMAT", format, {...}, "").
  template <typename Value, typename T>
  void choice(llvm::StringRef names, OptionValue takes, T &target,
              const std::vector<std::pair<llvm::StringRef, Value>> &choices,
              llvm::StringRef help) {
    option(names, takes, help,
           [&target, choices](llvm::StringRef value) -> Complaint {
             std::vector<llvm::StringRef> words;
             for (const auto &[word, meaning] : choices) {
               if (value.equals_insensitive(word)) {
                 target = meaning;
                 return std::nullopt;
               }
               words.push_back(word);
             }
             return expectedOneOf(words);
           });
  }

  /// Adds -W and --error-limit, once, and makes these names known to -Wno-.
  void warnings(llvm::ArrayRef<llvm::StringRef> names);

  /// Has parse() ask `test`, once all handlers have run, what is wrong.
  void check(std::function<Complaint()> test) {
    checks.push_back(std::move(test));
  }

  /// An option with its value, or an operand, whose key is empty.
  struct Argument {
    std::string key;
    std::string value;
  };
  /// Lets `expansion` rewrite the arguments before any handler runs.
  void expandWith(std::function<Complaint(std::vector<Argument> &)> expansion) {
    expand = std::move(expansion);
  }
  /// The two halves of `parse`.
  Complaint split(llvm::ArrayRef<std::string> arguments,
                  std::vector<Argument> &result) const;
  Complaint apply(llvm::StringRef key, llvm::StringRef value) const;
  /// Nothing if there is no such option.
  std::optional<OptionValue> valueOf(llvm::StringRef key) const;

  /// Runs the handlers and collects the operands, or says what is wrong.
  Complaint parse(llvm::ArrayRef<std::string> arguments,
                  std::vector<std::string> &operands) const;
  void printOptions(llvm::raw_ostream &out) const;

  static Complaint parseWord(llvm::StringRef text, Word &word);
  static Complaint parseCount(llvm::StringRef text, std::uint64_t min,
                              std::uint64_t max, std::uint64_t &count);
  static std::string expectedOneOf(llvm::ArrayRef<llvm::StringRef> words);

private:
  struct Option {
    std::string longName;
    std::string shortName;
    OptionValue takes;
    std::string help;
    std::string group;
    Handler handler;
    bool isAbridged = false;

    std::string spelling() const;
  };

  void printGroup(llvm::StringRef group, llvm::raw_ostream &out) const;
  Complaint setWarning(llvm::StringRef value);
  const Option *find(llvm::StringRef spelling) const;
  Complaint checkValueFollows(const Option &option,
                              llvm::ArrayRef<std::string> rest) const;
  const Option *findKey(llvm::StringRef key) const;
  std::string unknownOption(llvm::StringRef argument) const;

  DiagnosticOptions &diagnostics;
  std::vector<Option> options;
  std::vector<std::function<Complaint()>> checks;
  std::function<Complaint(std::vector<Argument> &)> expand;
  std::vector<std::string> warningNames;
  std::string currentGroup = "Options";
  bool hasWarningOptions = false;
};

} // namespace fanfold
