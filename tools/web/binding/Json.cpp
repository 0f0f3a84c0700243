// One function for each type of src/protocol.ts.

#include "Json.h"

#include "fanfold/Debug/Program.h"
#include "fanfold/Support/Octal.h"

#include "llvm/ADT/StringExtras.h"
#include "llvm/Support/Base64.h"
#include "llvm/Support/ConvertUTF.h"

namespace fanfold::web {

using llvm::json::Array;
using llvm::json::Object;
using llvm::json::Value;

namespace {

Array each(const auto &items, const auto &convert) {
  Array array;
  for (const auto &item : items)
    array.push_back(convert(item));
  return array;
}

Value esdEntry(const EsdEntry &entry, const Module &module,
               const EsdIndex &index) {
  std::string text = "ID " + std::to_string(entry.id);
  if (entry.type == EsdType::SD)
    text += "  length " + octal(entry.value) + "  " + entry.attributes.text();
  else if (entry.type == EsdType::LD)
    text = "= " + index.describe(entry.id, entry.value);
  Object json{{"type", nameOf(entry.type)},
              {"name", toText(displayName(entry.name))},
              {"text", toText(text)}};
  if (entry.source)
    json["place"] =
        toJson(module.lines.location(module.lines.outermost(entry.source)));
  return json;
}

Value textRecord(const TxtRecord &txt, const EsdIndex &index) {
  auto rldEntry = [&](const RldEntry &entry) {
    return Object{{"at", entry.at},
                  {"width", entry.width()},
                  {"text", toText(index.describe(entry))}};
  };
  return Object{{"segment", toText(displayName(index[txt.segment].name))},
                {"offset", txt.offset},
                {"bytes", Array(txt.bytes)},
                {"rld", each(txt.rld, rldEntry)}};
}

Value tracedModule(const BuildTrace::TracedModule &traced) {
  const Module &module = traced.module;
  EsdIndex index(module);
  const EndRecord &end = module.end;
  return Object{
      {"name", toText(module.name)},
      {"file", toText(traced.file)},
      {"listing", toText(traced.listing)},
      {"esd",
       each(module.esd,
            [&](auto &entry) { return esdEntry(entry, module, index); })},
      {"txt",
       each(module.txt, [&](auto &txt) { return textRecord(txt, index); })},
      {"end",
       toText(end == EndRecord() ? "not in this module"
                                 : index.describe(end.segment, end.offset))}};
}

Value linkStep(const BuildTrace::Step &step) {
  Object json{{"pass", step.pass}, {"text", toText(step.text)}};
  if (step.entry)
    json["entry"] = Object{{"type", nameOf(step.entry->type)},
                           {"name", toText(step.entry->name)},
                           {"value", step.entry->value},
                           {"module", toText(step.entry->module)}};
  return json;
}

Value statement(const BuildTrace::Statement &traced, const LineTable &lines) {
  Location at = lines.location(lines.outermost(traced.source));
  Object json{{"file", toText(at.file)},
              {"line", at.line},
              {"module", traced.module},
              {"record", traced.record},
              {"at", traced.at},
              {"steps", Array(traced.steps)},
              {"address", traced.address},
              {"bytes", Array(traced.bytes)},
              {"label", toText(traced.label)},
              {"frames", Array(traced.frames)}};
  if (traced.source.expansion != 0)
    json["definition"] = toJson(lines.location(traced.source));
  return json;
}

Value tape(const BuildTrace &trace) {
  Array parts;
  if (const std::optional<BootstrapSection> &loader = trace.scan.bootstrap)
    parts.push_back(Object{
        {"kind", "loader"},
        {"name", trace.scan.blocks.empty() ? "Program" : "Absolute loader"},
        {"text", "in bootstrap format"},
        {"first", loader->firstFrame},
        {"end", loader->endFrame},
        {"isDamaged", !loader->damage.empty()}});
  for (auto [index, block] : llvm::enumerate(trace.scan.blocks))
    parts.push_back(Object{{"kind", "block"},
                           {"name", "Block " + std::to_string(index + 1)},
                           {"text", describeLoad(block)},
                           {"first", block.firstFrame},
                           {"end", block.endFrame},
                           {"isDamaged", block.damage != Damage::None}});
  return Object{{"frames", llvm::encodeBase64(trace.frames)},
                {"summary", toText(trace.summary)},
                {"parts", std::move(parts)}};
}

Array librarySources(const BuildTrace &trace, Files &files) {
  std::set<llvm::StringRef> names;
  for (const BuildTrace::TracedModule &traced : trace.modules)
    names.insert(traced.module.lines.files.begin(),
                 traced.module.lines.files.end());
  Array sources;
  for (llvm::StringRef name : names)
    if (llvm::StringRef rest = name; rest.consume_front(libraryFolder))
      if (auto file =
              files.readIfPresent(files.runtimeDirectory() + "/" + rest.str()))
        sources.push_back(
            Object{{"name", toText(name)}, {"text", toText(file->text)}});
  return sources;
}

} // namespace

llvm::StringRef textAt(const Object &object, llvm::StringRef key) {
  return object.getString(key).value_or("");
}

unsigned numberAt(const Object &object, llvm::StringRef key) {
  return object.getInteger(key).value_or(0);
}

std::string contentsOf(const Object &file) {
  std::vector<char> bytes;
  llvm::cantFail(llvm::decodeBase64(textAt(file, "bytes"), bytes));
  return {bytes.begin(), bytes.end()};
}

Value toText(llvm::StringRef bytes) {
  if (llvm::json::isUTF8(bytes))
    return bytes.str();
  std::vector<llvm::UTF32> codes(bytes.bytes_begin(), bytes.bytes_end());
  std::string text;
  llvm::convertUTF32ToUTF8String(codes, text);
  return text;
}

Object toJson(const Location &at) {
  return Object{{"file", toText(at.file)},
                {"line", at.line},
                {"column", at.column},
                {"length", at.length}};
}

Array toJson(llvm::ArrayRef<Diagnostic> messages) {
  auto note = [](const auto &said) {
    return Object{{"at", toJson(said.at)}, {"text", toText(said.message)}};
  };
  return each(messages, [&](const Diagnostic &message) {
    constexpr std::array severities = {"error", "warning", "note"};
    Object json = note(message);
    json["severity"] = severities[static_cast<std::size_t>(message.severity)];
    json["notes"] = each(message.notes, note);
    return json;
  });
}

Object toJson(const BuildTrace &trace, Files &files) {
  Object json{{"modules", each(trace.modules, tracedModule)},
              {"steps", each(trace.steps, linkStep)},
              {"map", toText(trace.map)},
              {"mapPicture", toText(trace.mapPicture)},
              {"traces", each(trace.statements,
                              [&](auto &traced) {
                                return statement(
                                    traced,
                                    trace.modules[traced.module].module.lines);
                              })},
              {"library", librarySources(trace, files)},
              {"options", each(trace.options, toText)},
              {"isReady", trace.isReady}};
  if (trace.program)
    json["tape"] = tape(trace);
  if (!trace.lda.empty())
    json["lda"] = llvm::encodeBase64(trace.lda);
  return json;
}

} // namespace fanfold::web
