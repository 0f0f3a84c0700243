// The conversation: which message calls what, and what is published. Before any
// request is answered the workspace is brought up to date, so an answer never
// describes text that has gone.

#include "fanfold/Editor/LanguageServer.h"

#include "Features.h"
#include "Problems.h"

#include "fanfold/Editor/Framing.h"

using llvm::StringRef;

namespace fanfold {
namespace {

using namespace lsp;
using Result = llvm::Expected<json::Value>;

enum class ErrorCode : int {
  Parse = -32700,
  InvalidRequest = -32600,
  MethodNotFound = -32601,
  InvalidParams = -32602,
  NotInitialized = -32002,
  RequestFailed = -32803,
};

/// The value at the end of a path of keys, or null.
const json::Value &valueAt(const json::Value &root,
                           std::initializer_list<StringRef> keys) {
  static const json::Value nothing = nullptr;
  const json::Value *value = &root;
  for (StringRef key : keys) {
    const json::Object *object = value->getAsObject();
    value = object ? object->get(key) : nullptr;
    if (!value)
      return nothing;
  }
  return *value;
}

json::Object capabilities() {
  constexpr int incrementalSync = 2;
  return json::Object{
      {"positionEncoding", "utf-16"},
      {"textDocumentSync", json::Object{{"openClose", true},
                                        {"change", incrementalSync},
                                        {"save", true}}},
      {"definitionProvider", true},
      {"referencesProvider", true},
      {"renameProvider", json::Object{{"prepareProvider", true}}},
      {"hoverProvider", true},
      {"foldingRangeProvider", true},
      {"signatureHelpProvider",
       json::Object{{"triggerCharacters", json::Array{" ", "\t", ","}}}},
      {"completionProvider",
       json::Object{{"triggerCharacters", json::Array{"."}}}},
      {"codeActionProvider",
       json::Object{{"codeActionKinds", json::Array{"quickfix"}}}},
      {"documentSymbolProvider", true},
      {"workspaceSymbolProvider", true}};
}

/// A request about a file, with all that it may be answered from.
struct Question {
  Workspace &workspace;
  const Cursor &at;
  const json::Value &params;
  bool wantsHierarchy;
};

Result codeActions(const Question &ask) {
  // An empty kind stands for all kinds.
  if (const json::Array *only =
          valueAt(ask.params, {"context", "only"}).getAsArray();
      only && !llvm::is_contained(*only, "quickfix") &&
      !llvm::is_contained(*only, ""))
    return json::Array();
  auto line = [&](StringRef end) {
    return readPosition(valueAt(ask.params, {"range", end}).getAsObject())
        .value_or(Position())
        .line;
  };
  return quickFixes(ask.workspace, ask.at.unit.index.files[ask.at.file].name,
                    line("start"), line("end"));
}

struct FileRequest {
  StringRef method;
  bool needsPosition;
  Result (*answer)(const Question &);
};

constexpr auto fileRequests = std::to_array<FileRequest>({
    {"textDocument/definition", true,
     [](const Question &ask) -> Result {
       return definition(ask.workspace, ask.at);
     }},
    {"textDocument/references", true,
     [](const Question &ask) -> Result {
       return references(ask.workspace, ask.at,
                         valueAt(ask.params, {"context", "includeDeclaration"})
                             .getAsBoolean()
                             .value_or(true));
     }},
    {"textDocument/prepareRename", true,
     [](const Question &ask) { return prepareRename(ask.workspace, ask.at); }},
    {"textDocument/rename", true,
     [](const Question &ask) {
       return lsp::rename(
           ask.workspace, ask.at,
           valueAt(ask.params, {"newName"}).getAsString().value_or(""));
     }},
    {"textDocument/hover", true,
     [](const Question &ask) -> Result { return hover(ask.at); }},
    {"textDocument/completion", true,
     [](const Question &ask) -> Result { return completion(ask.at); }},
    {"textDocument/signatureHelp", true,
     [](const Question &ask) -> Result { return signatureHelp(ask.at); }},
    {"textDocument/documentSymbol", false,
     [](const Question &ask) -> Result {
       return outline(ask.workspace, ask.at, ask.wantsHierarchy);
     }},
    {"textDocument/foldingRange", false,
     [](const Question &ask) -> Result { return foldingRanges(ask.at); }},
    {"textDocument/codeAction", false, codeActions},
    {"fanfold/program", false,
     [](const Question &ask) -> Result {
       return programOf(ask.workspace, ask.at);
     }},
});

} // namespace

class LanguageServer::Session {
public:
  explicit Session(LanguageServerHost given) : host(std::move(given)) {}

  void receive(const json::Value &message) {
    std::optional<StringRef> method =
        valueAt(message, {"method"}).getAsString();
    const json::Value &id = valueAt(message, {"id"});
    const json::Value &params = valueAt(message, {"params"});
    if (hasExited)
      return;
    if (!method) {
      const json::Object *object = message.getAsObject();
      if (!object || (!object->get("result") && !object->get("error")))
        fail(id, ErrorCode::InvalidRequest, "the message has no method");
    } else if (id.getAsNull()) {
      notify(*method, params);
    } else {
      request(id, *method, params);
    }
  }

  void fail(const json::Value &id, ErrorCode code, const llvm::Twine &problem) {
    host.send(json::Object{
        {"jsonrpc", "2.0"},
        {"id", id},
        {"error", json::Object{{"code", static_cast<int>(code)},
                               {"message", toUtf8(problem.str())}}}});
  }

  void publishDiagnostics();

  bool hasChanges = false;
  bool hasExited = false;
  bool isShutDown = false;

private:
  void request(const json::Value &id, StringRef method,
               const json::Value &params);
  void requestInFile(const json::Value &id, const FileRequest &handler,
                     const json::Value &params);
  void notify(StringRef method, const json::Value &params);
  json::Value initialize(const json::Value &params);

  void reply(const json::Value &id, Result result) {
    if (result)
      host.send(json::Object{
          {"jsonrpc", "2.0"}, {"id", id}, {"result", std::move(*result)}});
    else
      fail(id, ErrorCode::RequestFailed, llvm::toString(result.takeError()));
  }

  LanguageServerHost host;
  Workspace workspace{host};
  bool isInitialized = false;
  bool wantsHierarchy = false;
  Problems published;
  /// These are answered even if their diagnostics are what they were.
  std::set<std::string> edited;
};

json::Value LanguageServer::Session::initialize(const json::Value &params) {
  isInitialized = true;
  if (const json::Array *folders =
          valueAt(params, {"workspaceFolders"}).getAsArray())
    for (const json::Value &folder : *folders)
      if (std::optional<StringRef> uri = valueAt(folder, {"uri"}).getAsString())
        workspace.roots.push_back(pathOfUri(*uri));
  if (auto uri = valueAt(params, {"rootUri"}).getAsString();
      uri && workspace.roots.empty())
    workspace.roots.push_back(pathOfUri(*uri));
  wantsHierarchy =
      valueAt(params, {"capabilities", "textDocument", "documentSymbol",
                       "hierarchicalDocumentSymbolSupport"})
          .getAsBoolean()
          .value_or(false);
  return json::Object{{"capabilities", capabilities()},
                      {"serverInfo", json::Object{{"name", "fanfold"}}}};
}

void LanguageServer::Session::requestInFile(const json::Value &id,
                                            const FileRequest &handler,
                                            const json::Value &params) {
  std::optional<StringRef> uri =
      valueAt(params, {"textDocument", "uri"}).getAsString();
  std::optional<Position> position =
      readPosition(valueAt(params, {"position"}).getAsObject());
  if (!uri || (handler.needsPosition && !position))
    return fail(id, ErrorCode::InvalidParams,
                uri ? "expected a position"
                    : "expected a textDocument with a uri");
  std::optional<Cursor> cursor =
      workspace.cursorAt(pathOfUri(*uri), position.value_or(Position()));
  reply(id, cursor
                ? handler.answer({workspace, *cursor, params, wantsHierarchy})
                : json::Value(nullptr));
}

void LanguageServer::Session::request(const json::Value &id, StringRef method,
                                      const json::Value &params) {
  if (isShutDown || (isInitialized && method == "initialize"))
    return fail(id, ErrorCode::InvalidRequest,
                isShutDown ? "the server has been shut down"
                           : "the server is initialized already");
  if (method == "initialize")
    return reply(id, initialize(params));
  if (!isInitialized)
    return fail(id, ErrorCode::NotInitialized, "send initialize first");
  publishDiagnostics();
  if (method == "shutdown") {
    isShutDown = true;
    reply(id, nullptr);
  } else if (method == "workspace/symbol") {
    reply(id, workspaceSymbols(
                  workspace,
                  valueAt(params, {"query"}).getAsString().value_or("")));
  } else if (const auto *handler =
                 std::ranges::find(fileRequests, method, &FileRequest::method);
             handler != fileRequests.end()) {
    requestInFile(id, *handler, params);
  } else {
    fail(id, ErrorCode::MethodNotFound, "there is no method " + method);
  }
}

void LanguageServer::Session::notify(StringRef method,
                                     const json::Value &params) {
  hasExited = method == "exit";
  if (!isInitialized || isShutDown)
    return;
  std::optional<StringRef> uri =
      valueAt(params, {"textDocument", "uri"}).getAsString();
  std::optional<StringRef> text =
      valueAt(params, {"textDocument", "text"}).getAsString();
  const json::Array *changes = valueAt(params, {"contentChanges"}).getAsArray();
  std::int64_t version =
      valueAt(params, {"textDocument", "version"}).getAsInteger().value_or(0);
  if (method == "textDocument/didOpen" && uri && text)
    workspace.documents.open(*uri, *text, version);
  else if (method == "textDocument/didChange" && uri && changes)
    workspace.documents.change(*uri, *changes, version);
  else if (method == "textDocument/didClose" && uri)
    workspace.documents.close(*uri);
  else if (method != "textDocument/didSave" &&
           method != "workspace/didChangeWatchedFiles")
    return;
  hasChanges = true;
  if (uri)
    edited.insert(pathOfUri(*uri));
  if (!changes)
    for (auto &[folder, project] : workspace.projects)
      project.forgetFailures();
}

void LanguageServer::Session::publishDiagnostics() {
  if (!isInitialized || isShutDown)
    return;
  // Not every editor tells of changes to the files that it has not open.
  if (!workspace.update() && !hasChanges)
    return;
  hasChanges = false;
  Problems problems = findProblems(workspace);
  for (const auto &[path, list] : published)
    problems.try_emplace(path);
  for (const std::string &path : edited)
    problems.try_emplace(path);
  for (const auto &[path, list] : problems) {
    if (list == published[path] && !edited.contains(path))
      continue;
    json::Array diagnostics;
    for (const Problem &problem : list)
      diagnostics.push_back(problem.toJson(workspace.documents));

    json::Object params{{"uri", workspace.documents.uriOf(path)},
                        {"diagnostics", std::move(diagnostics)}};
    if (auto open = workspace.documents.all().find(path);
        open != workspace.documents.all().end())
      params["version"] = open->second.version;
    host.send(json::Object{{"jsonrpc", "2.0"},
                           {"method", "textDocument/publishDiagnostics"},
                           {"params", std::move(params)}});
  }
  published = std::move(problems);
  edited.clear();
}

LanguageServer::LanguageServer(LanguageServerHost host)
    : session(std::make_unique<Session>(std::move(host))) {}
LanguageServer::~LanguageServer() = default;

void LanguageServer::receive(const json::Value &message) {
  session->receive(message);
}
void LanguageServer::complain(StringRef problem) {
  session->fail(nullptr, ErrorCode::Parse, problem);
}
bool LanguageServer::hasChanges() const { return session->hasChanges; }
void LanguageServer::publishDiagnostics() { session->publishDiagnostics(); }
bool LanguageServer::hasExited() const { return session->hasExited; }
bool LanguageServer::wasShutDown() const { return session->isShutDown; }

} // namespace fanfold
