// The steps of link() that nothing else calls, and the names by which they know
// the routines that the linker takes from a library on its own account.
#pragma once

#include "fanfold/Link/Passes.h"

namespace fanfold {

namespace routine {
/// Reads an overlay. DEC's SYSLIB has one too, under the same names.
constexpr llvm::StringLiteral overlayHandler = "$OVRH";
constexpr llvm::StringLiteral overlayHandlerSection = "$OHAND";
/// Where the overlay regions begin and end, which the handler keeps.
constexpr llvm::StringLiteral regionsBegin = "$OVDF1";
constexpr llvm::StringLiteral regionsEnd = "$OVDF2";
/// These two end where the linker puts their tables.
constexpr llvm::StringLiteral romStartUp = "$$ROM";
constexpr llvm::StringLiteral relocator = "$$REL";
/// Calls C's main.
constexpr llvm::StringLiteral cStartUp = "$CRT0";

/// The section that holds a routine; null if none was linked.
Section *sectionOf(const Layout &layout, llvm::StringRef name);
} // namespace routine

/// The module whose END record gives the start address, or null.
const CopiedModule *findStartModule(const Layout &layout);

void reportMissingGlobals(const Layout &layout,
                          llvm::ArrayRef<const Global *> missing,
                          llvm::ArrayRef<const ObjectLibrary *> searched,
                          const LinkOptions &options, Diagnostics &diags);

/// Reports a word that the joining of parts has put at an odd address.
void checkAlignment(const Layout &layout, Diagnostics &diags);

/// Warns where one module's absolute text or variables lie on another's.
void checkOverlaps(const Layout &layout, Diagnostics &diags);

/// --gc-sections: drops the parts that nothing reaches.
void markLive(Layout &layout, const LinkOptions &options, Diagnostics &diags);

/// Sets the IPLA, the addresses of sections and segments and the first free
/// address, and reports a program that does not fit.
void placeSections(Layout &layout, const LinkOptions &options,
                   Diagnostics &diags);

/// Puts each library member in the one segment that uses it, or in the root.
void assignMembersToSegments(Layout &layout);
/// Chooses the globals that get stubs, and makes room for the overlay table.
void planOverlayTable(Layout &layout);
void writeOverlayTable(const Layout &layout, Image &image);
/// Warns of uses of another segment's data, and of calls that cannot return.
void checkOverlayData(const Layout &layout, Diagnostics &diags);
void checkReturnPaths(const Layout &layout, const Image &image,
                      Diagnostics &diags);

/// Moves the initial values of RAM into the ROM, and starts the program at the
/// code that copies them back.
void writeRomTable(const Layout &layout, Image &image, Diagnostics &diags);

/// Hands the image's relocations to the routine that applies them, and starts
/// the program there.
void writeRelocationTable(Layout &layout, Image &image, Diagnostics &diags);

/// Appends a piece of a table by which start-up code copies bytes: their count,
/// their address, and the bytes, padded to a word. A count of 0 ends the table.
void appendCopy(Bytes &table, Word address, ByteView bytes);
constexpr std::uint32_t copyHeaderSize = 4;

/// Gives the image its sections and, if asked, its symbols and lines.
void describeProgram(const Layout &layout, bool withSource, Image &image);

} // namespace fanfold
