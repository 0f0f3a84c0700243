// The overlays of a SAV or REL image, which follow its root in whole blocks.
#pragma once

#include "fanfold/Image/Image.h"

namespace fanfold {

/// The segments that the file's overlay table lists for low memory, without
/// their text. The file may be too short to hold them.
std::vector<Segment> listOverlays(ByteView file);

/// The same for those that LINK's /V puts in extended memory. Their addresses
/// are left at 0, since only the monitor settles them.
std::vector<Segment> listVirtualOverlays(ByteView file);

} // namespace fanfold
