// Whether an output may take the place of a file that is already there. A name
// left out of a command line puts an input where the output's name should be,
// and that slip must not cost the user a file.
#pragma once

#include "fanfold/Support/Files.h"

namespace fanfold {

/// Whether the file is a library of objects or of macros.
bool isLibrary(const InputFile &file);

/// What `earlier` is ("a source file"), if an output of this kind must not
/// replace it.
std::optional<std::string> findLoss(const InputFile &earlier,
                                    OutputKind output);

} // namespace fanfold
