// The object deck (.o11), Fanfold's own format, which holds all of a Module.
// A deck ends with its END record, so decks can follow one another in a file or
// stand among the records of another format.
#pragma once

#include "fanfold/Object/Module.h"
#include "fanfold/Support/Records.h"

namespace fanfold {

constexpr FileFormat deckFormat{"FFDECK", 2, "deck"};

void appendDeck(Bytes &deck, const Module &module);

/// Reads one deck, from its header to its END record.
std::optional<Module> readDeck(RecordReader &reader);

} // namespace fanfold
