// Grading: one file of tests against each submission of a class.
#pragma once

#include "fanfold/Driver/Test.h"

namespace fanfold {

/// The names of the folders and sources in `folder`, in order. Having none is
/// an error.
std::vector<std::string> findSubmissions(Environment &env,
                                         llvm::StringRef folder);

/// Gives the settings for a submission's path, which come from its project and
/// then from the teacher's options. It must read through `files` alone.
using SubmissionReader = llvm::function_ref<Complaint(
    llvm::vfs::FileSystem &files, llvm::StringRef path, TestSettings &result)>;

struct Grader {
  /// The submission decides only how it is assembled and linked. It can read
  /// its own folder, Fanfold's library and what `teachers` names.
  TestSuite grade(llvm::StringRef name) const;

  Files &files;
  const TestFile &tests;
  llvm::StringRef classFolder;
  const TestSettings &teachers;
  SubmissionReader readSubmission;
  CoverageSum *coverage = nullptr;
};

/// A submission may lack a label, but a test that fits none of several programs
/// is itself at fault. This gives the errors of such tests.
std::vector<Diagnostic> findFaultyTests(llvm::ArrayRef<TestSuite> suites);

/// The submission's points, and a line for each test that it has not passed.
void printGrade(const TestSuite &suite, llvm::raw_ostream &out);

/// A row for each suite, and a column for each test.
void writeGrades(const TestFile &tests, llvm::ArrayRef<TestSuite> suites,
                 llvm::raw_ostream &out);

} // namespace fanfold
