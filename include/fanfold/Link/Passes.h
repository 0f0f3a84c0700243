// The steps of link(), for the loader, which has steps of its own between them.
#pragma once

#include "fanfold/Link/Link.h"

namespace fanfold {

/// Fills the copy file, and binds each external reference to a global.
class Resolver {
public:
  Resolver(Layout &layout, const LinkOptions &options, Diagnostics &diags)
      : layout(layout), options(options), diags(diags) {}

  /// The whole step. The libraries must last until `reportMissing`.
  void resolve(LinkInputs &inputs);

  /// Puts a module in the copy file and enters its ESD.
  CopiedModule &addModule(CopiedModule module);
  /// Takes C's _putch and MACRO-11's PUTCH as one, where one of them is defined
  /// and the other only wanted.
  void matchCNames();
  /// Adds the members of Fanfold's own library that missing globals call for.
  void searchRuntime(const ObjectLibrary &runtime, std::size_t firstNeed = 0);
  /// Gives a value to a missing global; `name` must outlive the layout.
  void defineConstant(llvm::StringRef name, Word value);

  /// Sets the layout's entry, once all of the modules are there.
  void chooseEntry();

  /// The globals that are needed and not defined, in order of first need.
  std::vector<const Global *> missingGlobals() const;
  /// Reports each of those with its uses and any likely remedy.
  void reportMissing() const;

private:
  using Needs = std::vector<std::pair<std::string, const Global *>>;

  void need(Global &global);
  void enterReference(CopiedModule &copy, const EsdEntry &entry);
  void includeMembers(const ObjectLibrary &library);
  void searchLibrary(const ObjectLibrary &library);
  bool loadMembers(const ObjectLibrary &library, const Needs &needs);
  bool loadForCNames(const ObjectLibrary &library, std::size_t firstNeed);
  void searchForCNames(const std::deque<ObjectLibrary> &libraries);
  std::vector<llvm::StringRef> supportRoutines() const;
  void searchLastResort(LinkInputs &inputs);
  void defineCommons();
  void forgetUnusedGnuNames();

  Layout &layout;
  const LinkOptions &options;
  Diagnostics &diags;
  std::vector<Global *> needed;
  std::vector<const ObjectLibrary *> searched;
  /// The members that have been loaded, each known by where it starts.
  std::map<const Byte *, const CopiedModule *> loaded;
  bool hasCNames = false;
  /// A library member could not be read. The globals that it would have
  /// defined are then not reported as missing too.
  bool hasFailed = false;
};

/// Reports each instruction that the model lacks, in the modules that have a
/// line table to tell code from data.
void checkInstructions(const Layout &layout, Model model, Diagnostics &diags);

/// Joins the modules' parts into sections, which then have their sizes. Called
/// again, it does so for the modules that have been added since.
void mergeSections(Layout &layout, Diagnostics &diags);

/// Gives each global its value once the sections have their addresses, and
/// reports those that are defined twice.
void placeGlobals(Layout &layout, const LinkOptions &options,
                  Diagnostics &diags);

/// Pass 2. The image is sound only if no error is reported.
Image relocate(const Layout &layout, const LinkOptions &options,
               Diagnostics &diags);

} // namespace fanfold
