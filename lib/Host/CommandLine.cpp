// Splits a command line with Boost, runs the handlers, and prints the help.

#include "fanfold/Host/CommandLine.h"

#include "fanfold/Support/Octal.h"

#include "llvm/ADT/StringExtras.h"
#include "llvm/Support/raw_ostream.h"

#include <boost/program_options/errors.hpp>
#include <boost/program_options/options_description.hpp>
#include <boost/program_options/parsers.hpp>
#include <boost/program_options/value_semantic.hpp>

namespace fanfold {
namespace {

namespace po = boost::program_options;

constexpr std::size_t helpColumn = 28;
constexpr std::size_t screenWidth = 80;

/// Boost would take operands off the front one by one, which is quadratic in a
/// list of thousands of files. A lone argument is left to it, since that is how
/// it asks whether an option's value looks like an option.
std::vector<po::option> takeOperands(std::vector<std::string> &arguments) {
  std::vector<po::option> operands;
  if (arguments.size() == 1)
    return operands;
  for (const std::string &argument : arguments) {
    if (argument.starts_with('-'))
      break;
    operands.emplace_back("", std::vector{argument});
  }
  arguments.erase(arguments.begin(), arguments.begin() + operands.size());
  return operands;
}

/// Prints `help` from `margin` on, given that `column` columns are used.
void printWrapped(llvm::raw_ostream &out, std::size_t column,
                  std::size_t margin, llvm::StringRef help) {
  if (column + 2 > margin) {
    out << '\n';
    column = 0;
  }
  out.indent(margin - 1 - column);
  column = margin - 1;
  for (llvm::StringRef word : llvm::split(help, ' ')) {
    if (column + 1 + word.size() > screenWidth) {
      column = margin - 1;
      (out << '\n').indent(column);
    }
    out << ' ' << word;
    column += 1 + word.size();
  }
  out << '\n';
}

} // namespace

std::string CommandLine::Option::spelling() const {
  return longName.empty() ? "-" + shortName : "--" + longName;
}

void CommandLine::option(llvm::StringRef names, OptionValue takes,
                         llvm::StringRef help, Handler handler) {
  auto [longName, shortName] = names.split(',');
  options.push_back({longName.str(), shortName.str(), takes, help.str(),
                     currentGroup, std::move(handler)});
}

void CommandLine::abridge(llvm::StringRef tool,
                          llvm::function_ref<void()> add) {
  std::size_t first = options.size();
  std::string outerGroup = currentGroup;
  add();
  currentGroup = outerGroup;
  for (Option &option : llvm::drop_begin(options, first))
    if (option.group != "Messages") {
      option.group = "As in " + tool.str();
      option.isAbridged = true;
    }
}

void CommandLine::lead(llvm::ArrayRef<llvm::StringRef> names) {
  auto next = options.begin();
  for (llvm::StringRef name : names) {
    auto found = std::ranges::find(options, name.str(), &Option::longName);
    if (found == options.end())
      continue;
    found->group = "Common options";
    found->isAbridged = false;
    std::rotate(next++, found, found + 1);
  }
}

void CommandLine::flag(llvm::StringRef names, bool &target,
                       llvm::StringRef help) {
  option(names, "", help, [&target](llvm::StringRef) {
    target = true;
    return Complaint();
  });
}

void CommandLine::text(llvm::StringRef names, OptionValue takes,
                       std::string &target, llvm::StringRef help) {
  option(names, takes, help, [&target](llvm::StringRef value) {
    target = value.str();
    return value.empty() ? Complaint("the value is empty") : Complaint();
  });
}

void CommandLine::texts(llvm::StringRef names, OptionValue takes,
                        std::vector<std::string> &target,
                        llvm::StringRef help) {
  option(names, takes, help, [&target](llvm::StringRef value) {
    target.push_back(value.str());
    return Complaint();
  });
}

void CommandLine::warnings(llvm::ArrayRef<llvm::StringRef> names) {
  for (llvm::StringRef name : names)
    if (!llvm::is_contained(warningNames, name))
      warningNames.push_back(name.str());
  if (std::exchange(hasWarningOptions, true))
    return;
  std::string outerGroup = std::exchange(currentGroup, "Messages");
  option(",W", "no-NAME|error",
         "turn off the warning NAME, or make all warnings errors",
         [this](llvm::StringRef value) { return setWarning(value); });
  count("error-limit", "N", diagnostics.errorLimit, 0, INT32_MAX,
        "show at most N errors (default 200; 0 shows all)");
  currentGroup = outerGroup;
}

Complaint CommandLine::setWarning(llvm::StringRef value) {
  bool off = value.consume_front("no-");
  if (value == "error") {
    diagnostics.warningsAreErrors = !off;
  } else if (!llvm::is_contained(warningNames, value)) {
    return "no warning here has this name; they are: " +
           llvm::join(warningNames, ", ");
  } else if (off) {
    diagnostics.disabledWarnings.insert(value.str());
  } else {
    diagnostics.disabledWarnings.erase(value.str());
  }
  return std::nullopt;
}

Complaint CommandLine::split(llvm::ArrayRef<std::string> arguments,
                             std::vector<Argument> &result) const {
  po::options_description known;
  for (const Option &option : options) {
    // Telling Boost of them all would be a tenth of a small link.
    if (option.shortName.empty() &&
        llvm::none_of(arguments, [&](llvm::StringRef argument) {
          return argument.consume_front("--") &&
                 argument.starts_with(option.longName);
        }))
      continue;
    std::string names = option.longName;
    if (!option.shortName.empty())
      names += "," + option.shortName;
    if (option.takes.name.empty())
      known.add_options()(names.c_str(), "");
    else
      known.add_options()(names.c_str(), po::value<std::string>(), "");
  }
  // An abbreviation that works today would break when an option is added.
  constexpr int style = po::command_line_style::default_style &
                        ~po::command_line_style::allow_guessing;
  // Boost has its own ideas of which values may begin with a dash.
  auto takeNext = [this](std::vector<std::string> &rest) {
    const Option *option = find(rest.front());
    if (!option || option->takes.name.empty())
      return takeOperands(rest);
    if (Complaint complaint = checkValueFollows(*option, rest))
      throw po::error(*complaint);
    po::option taken(option->longName.empty() ? rest[0] : option->longName,
                     {rest[1]});
    rest.erase(rest.begin(), rest.begin() + 2);
    return std::vector{taken};
  };
  std::vector<po::option> found;
  try {
    found = po::command_line_parser(arguments.vec())
                .options(known)
                .style(style)
                .extra_style_parser(takeNext)
                .run()
                .options;
  } catch (const po::unknown_option &error) {
    return unknownOption(error.get_option_name());
  } catch (const po::error &error) {
    return error.what();
  }
  for (const po::option &item : found)
    result.push_back(
        {item.string_key, item.value.empty() ? "" : item.value.front()});
  return std::nullopt;
}

Complaint CommandLine::parse(llvm::ArrayRef<std::string> arguments,
                             std::vector<std::string> &operands) const {
  std::vector<Argument> found;
  if (Complaint complaint = split(arguments, found))
    return complaint;
  if (Complaint complaint = expand ? expand(found) : std::nullopt)
    return complaint;
  for (const auto &[key, value] : found) {
    if (key.empty())
      operands.push_back(value);
    else if (Complaint complaint = apply(key, value))
      return complaint;
  }
  for (const auto &test : checks)
    if (Complaint complaint = test())
      return complaint;
  return std::nullopt;
}

const CommandLine::Option *CommandLine::find(llvm::StringRef spelling) const {
  bool isLong = spelling.consume_front("--");
  if ((!isLong && !spelling.consume_front("-")) || spelling.empty())
    return nullptr;
  auto option = llvm::find_if(options, [&](const Option &candidate) {
    return spelling == (isLong ? candidate.longName : candidate.shortName);
  });
  return option == options.end() ? nullptr : &*option;
}

/// What looks like an option is taken for one, unless any TEXT would do.
Complaint
CommandLine::checkValueFollows(const Option &option,
                               llvm::ArrayRef<std::string> rest) const {
  std::string need =
      rest[0] + " needs a value (" + option.takes.name.str() + ")";
  if (rest.size() == 1)
    return need;
  llvm::StringRef next = rest[1];
  if (option.takes.kind == OptionValue::Kind::Text ||
      (!next.starts_with("--") && !find(next.take_front(2))))
    return std::nullopt;
  return need + ", but the option " + next.str() +
         " follows; if that is the value, write " + option.spelling() +
         (option.longName.empty() ? "" : "=") + next.str();
}

const CommandLine::Option *CommandLine::findKey(llvm::StringRef key) const {
  auto option = llvm::find_if(options, [&](const Option &candidate) {
    return key == candidate.longName || key == candidate.spelling();
  });
  return option == options.end() ? nullptr : &*option;
}

std::optional<OptionValue> CommandLine::valueOf(llvm::StringRef key) const {
  const Option *option = findKey(key);
  return option ? std::optional(option->takes) : std::nullopt;
}

Complaint CommandLine::apply(llvm::StringRef key, llvm::StringRef value) const {
  const Option *option = findKey(key);
  if (!option)
    return unknownOption(key);
  if (Complaint complaint = option->handler(value))
    return option->spelling() + " '" + value.str() + "': " + *complaint;
  return std::nullopt;
}

std::string CommandLine::unknownOption(llvm::StringRef argument) const {
  llvm::StringRef name = argument.split('=').first;
  SpellingSuggester suggester(name);
  for (const Option &option : options)
    if (!option.longName.empty())
      suggester.consider(option.spelling());
  return "unknown option " + name.str() + suggester.hint();
}

void CommandLine::printOptions(llvm::raw_ostream &out) const {
  std::vector<llvm::StringRef> groups;
  for (const Option &option : options)
    if (!option.help.empty() && !llvm::is_contained(groups, option.group))
      groups.emplace_back(option.group);
  if (std::erase(groups, "Messages") != 0)
    groups.emplace_back("Messages");
  for (llvm::StringRef group : groups)
    printGroup(group, out);
}

void CommandLine::printGroup(llvm::StringRef group,
                             llvm::raw_ostream &out) const {
  out << '\n' << group << ":\n";
  std::vector<std::string> abridged;
  for (const Option &option : options) {
    if (option.group != group || option.help.empty())
      continue;
    std::string head = option.spelling();
    if (!option.shortName.empty() && !option.longName.empty())
      head = "-" + option.shortName + (option.isAbridged ? "" : ", " + head);
    if (option.isAbridged) {
      abridged.push_back(head);
      continue;
    }
    if (!option.takes.name.empty())
      head += " " + option.takes.name.str();
    printWrapped(out << "  " << head, 2 + head.size(), helpColumn, option.help);
  }
  if (!abridged.empty())
    printWrapped(out, 0, 2, llvm::join(abridged, " "));
}

Complaint CommandLine::parseWord(llvm::StringRef text, Word &word) {
  std::optional<std::uint32_t> value = parseOctal(text);
  if (!value || *value >= addressSpaceSize)
    return "expected an octal number up to 177777 (end a decimal one with a "
           "dot, begin a hexadecimal one with 0x)";
  word = static_cast<Word>(*value);
  return std::nullopt;
}

Complaint CommandLine::parseCount(llvm::StringRef text, std::uint64_t min,
                                  std::uint64_t max, std::uint64_t &count) {
  text.consume_back(".");
  unsigned radix = text.consume_front_insensitive("0x") ? 16 : 10;
  if (text.getAsInteger(radix, count) || count < min || count > max)
    return "expected a decimal number from " + std::to_string(min) + " to " +
           std::to_string(max);
  return std::nullopt;
}

std::string CommandLine::expectedOneOf(llvm::ArrayRef<llvm::StringRef> words) {
  return "expected one of " + llvm::join(words, ", ");
}

} // namespace fanfold
