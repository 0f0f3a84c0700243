// Any text as a buffer of the language server, with each request made at a few
// places in it.

#include "fanfold/Editor/Framing.h"
#include "fanfold/Editor/LanguageServer.h"

#include "llvm/ADT/StringExtras.h"
#include "llvm/Support/VirtualFileSystem.h"

using namespace fanfold;
using llvm::json::Object;

extern "C" int LLVMFuzzerTestOneInput(const Byte *data, std::size_t size) {
  llvm::StringRef text = llvm::toStringRef(ByteView(data, size));
  LanguageServer server(
      {[](const llvm::json::Value &message) { frameMessage(message); },
       llvm::makeIntrusiveRefCnt<llvm::vfs::InMemoryFileSystem>(), "/runtime",
       [](const InputFile &, Diagnostics &) {
         return std::vector<BuildSettings>(1);
       }});
  auto document = [&] {
    return Object{{"uri", "file:///demo/main.mac"}, {"text", toUtf8(text)}};
  };
  server.receive(Object{{"id", 0}, {"method", "initialize"}});
  server.receive(Object{{"method", "textDocument/didOpen"},
                        {"params", Object{{"textDocument", document()}}}});
  std::size_t lines = text.count('\n') + 1;
  for (std::size_t step = 0; step < 3; ++step)
    for (std::string method : {"hover", "definition", "references", "rename",
                               "completion", "documentSymbol", "codeAction"}) {
      Object position{{"line", (size + step * 7) % lines},
                      {"character", step * 8 + 1}};
      server.receive(Object{{"id", 1},
                            {"method", "textDocument/" + method},
                            {"params", Object{{"textDocument", document()},
                                              {"position", std::move(position)},
                                              {"newName", "NEW"}}}});
    }
  return 0;
}
