// Results as JUnit's XML, as JSON and as CSV. Names and messages hold what
// users and their programs wrote, which must stay text in each.

#include "fanfold/Driver/TestClass.h"
#include "fanfold/Support/SourceText.h"

#include "llvm/ADT/StringExtras.h"
#include "llvm/Support/Format.h"
#include "llvm/Support/JSON.h"
#include "llvm/Support/ScopedPrinter.h"
#include "llvm/Support/raw_ostream.h"

namespace fanfold {
namespace {

/// Replaces what is not UTF-8, and the control characters that XML forbids.
std::string legible(llvm::StringRef text) {
  std::string result;
  while (!text.empty()) {
    const Character next = firstCharacter(text);
    const char32_t code = next.code.value_or(0);
    const bool isAllowed = (code >= ' ' || code == '\n' || code == '\t') &&
                           code != 0xFFFE && code != 0xFFFF;
    result += isAllowed ? next.spelling : "\uFFFD";
    text = text.drop_front(next.spelling.size());
  }
  return result;
}

std::string xmlText(llvm::StringRef text) {
  std::string result;
  llvm::raw_string_ostream out(result);
  llvm::printHTMLEscaped(legible(text), out);
  return result;
}

/// A reader would turn a line break or a tab in an attribute into a space.
std::string xmlAttribute(llvm::StringRef name, const llvm::Twine &value) {
  std::string result = " " + name.str() + "=\"";
  for (char c : xmlText(value.str()))
    result += c == '\n' ? "&#10;" : c == '\t' ? "&#9;" : std::string(1, c);
  return result + '"';
}

std::string xmlCounts(llvm::ArrayRef<TestSuite> suites) {
  std::map<Verdict, std::size_t> counts;
  std::size_t total = 0;
  for (const TestSuite &suite : suites) {
    total += suite.results.size();
    for (const TestResult &result : suite.results)
      ++counts[result.verdict];
  }
  return xmlAttribute("tests", llvm::Twine(total)) +
         xmlAttribute("failures", llvm::Twine(counts[Verdict::Failed])) +
         xmlAttribute("errors", llvm::Twine(counts[Verdict::Error]));
}

std::string failureText(const TestSuite &suite, const TestResult &result) {
  return formatMessages(suite.wasBuilt ? result.messages : suite.messages);
}

void writeTestCase(const TestSuite &suite, const TestResult &result,
                   llvm::raw_ostream &out) {
  out << "    <testcase" << xmlAttribute("name", result.name)
      << xmlAttribute("classname", suite.name)
      << xmlAttribute("file", result.at.file)
      << xmlAttribute("line", llvm::Twine(result.at.line));
  if (result.verdict == Verdict::Passed) {
    out << "/>\n";
    return;
  }
  const char *tag = result.verdict == Verdict::Failed ? "failure" : "error";
  out << ">\n      <" << tag
      << xmlAttribute("message", summarize(suite, result)) << '>'
      << xmlText(failureText(suite, result)) << "</" << tag
      << ">\n    </testcase>\n";
}

/// A spreadsheet takes a cell that begins with one of =+-@ for a formula, even
/// in quotes, unless an apostrophe comes first.
std::string csvCell(llvm::StringRef text) {
  std::string cell = "\"";
  if (text.ltrim().find_first_of("=+-@") == 0)
    cell += '\'';
  for (char c : legible(text))
    cell += c == '"' ? "\"\"" : std::string(1, llvm::isSpace(c) ? ' ' : c);
  return cell + '"';
}

std::string sumPoints(const TestSuite &suite, bool isPassedOnly) {
  double points = 0;
  for (const TestResult &result : suite.results)
    if (!isPassedOnly || result.verdict == Verdict::Passed)
      points += result.points;
  return llvm::to_string(llvm::format("%.12g", points));
}

} // namespace

std::string formatMessages(llvm::ArrayRef<Diagnostic> messages) {
  std::string text;
  llvm::raw_string_ostream out(text);
  Diagnostics printer(out, "fanfold");
  for (const Diagnostic &message : messages)
    printer.report(message);
  return text;
}

std::string summarize(const TestSuite &suite, const TestResult &result) {
  constexpr std::size_t errorsShown = 3;
  constexpr std::size_t longestReason = 400;
  const bool wasBuilt = suite.wasBuilt;
  std::vector<std::string> reasons;
  for (const Diagnostic &error : wasBuilt ? result.messages : suite.messages) {
    if (error.severity != Severity::Error || reasons.size() == errorsShown)
      continue;
    std::string &reason = reasons.emplace_back(error.at.file);
    if (error.at.line != 0)
      reason += ":" + std::to_string(error.at.line);
    reason =
        (reason.empty() || error.at.file == result.at.file ? ""
                                                           : reason + ": ") +
        error.message.substr(0, longestReason);
  }
  return (wasBuilt ? "" : "the program was not built: ") +
         llvm::join(reasons, "; ");
}

void writeTestJson(llvm::ArrayRef<TestSuite> suites, bool isList,
                   llvm::raw_ostream &out) {
  for (const TestSuite &suite : suites) {
    for (const TestResult &result : suite.results) {
      llvm::json::Object line{{"version", 1},
                              {"suite", legible(suite.name)},
                              {"name", legible(result.name)},
                              {"file", legible(result.at.file)},
                              {"line", result.at.line}};
      if (!isList)
        line["passed"] = result.verdict == Verdict::Passed;
      if (!isList && result.verdict != Verdict::Passed)
        line["failure"] = legible(failureText(suite, result));
      out << llvm::json::Value(std::move(line)) << '\n';
    }
  }
}

void writeJUnit(llvm::ArrayRef<TestSuite> suites, llvm::raw_ostream &out) {
  out << "<?xml version=\"1.0\" encoding=\"UTF-8\"?>\n<testsuites"
      << xmlCounts(suites) << ">\n";
  for (const TestSuite &suite : suites) {
    out << "  <testsuite" << xmlAttribute("name", suite.name)
        << xmlCounts(suite) << ">\n";
    for (const TestResult &result : suite.results)
      writeTestCase(suite, result, out);
    out << "  </testsuite>\n";
  }
  out << "</testsuites>\n";
}

void printGrade(const TestSuite &suite, llvm::raw_ostream &out) {
  out << legible(suite.name) << ": " << sumPoints(suite, true) << " of "
      << sumPoints(suite, false) << '\n';
  for (const TestResult &result : suite.results) {
    if (result.verdict == Verdict::Passed)
      continue;
    out << "  " << (suite.wasBuilt ? result.name + ": " : "")
        << legible(summarize(suite, result)) << '\n';
    if (!suite.wasBuilt)
      break;
  }
}

void writeGrades(const TestFile &tests, llvm::ArrayRef<TestSuite> suites,
                 llvm::raw_ostream &out) {
  out << "submission,points";
  for (const TestCase &test : tests.tests)
    out << ',' << csvCell(test.name.text);
  out << "\r\n";
  for (const TestSuite &suite : suites) {
    out << csvCell(suite.name) << ',' << sumPoints(suite, true);
    for (const TestResult &result : suite.results)
      out << ','
          << (result.verdict == Verdict::Passed
                  ? "passed"
                  : csvCell("failed: " + summarize(suite, result)));
    out << "\r\n";
  }
}

} // namespace fanfold
