// A deck's records are MOD, LIN and ESD; each TXT followed by its RLD; then
// AST, SYM and END. The first three settle every ID and line that the rest can
// name, so each later record is checked as it is read. docs/formats.md gives
// the fields.
#include "fanfold/Object/Deck.h"

#include "ModuleCheck.h"

namespace fanfold {
namespace {

enum RldFlag : Byte { KindMask = 3, IsByte = 4, PcRelative = 010 };

/// Reads a byte that holds an enumerator up to `last`.
template <typename Enum> Enum readEnum(ByteReader &in, Enum last) {
  Byte value = in.byte();
  if (value <= static_cast<Byte>(last))
    return static_cast<Enum>(value);
  in.fail();
  return last;
}

void writeEsdEntry(ByteWriter &out, const EsdEntry &entry) {
  out.byte(static_cast<Byte>(entry.type));
  out.string(entry.name);
  out.number(entry.id);
  out.number(entry.value);
  out.byte(entry.type == EsdType::SD ? entry.attributes.flags()
                                     : static_cast<Byte>(entry.weak));
  writeSourceLine(out, entry.source);
}

EsdEntry readEsdEntry(ByteReader &in) {
  EsdEntry entry{readEnum(in, EsdType::ER), in.string().str(), in.number(),
                 in.number()};
  if (entry.type == EsdType::SD)
    entry.attributes = SegmentAttributes::fromFlags(in.byte());
  else
    entry.weak = in.byte() != 0;
  entry.source = readSourceLine(in);
  return entry;
}

void writeExpression(ByteWriter &out, const RldExpression &expression) {
  out.number(expression.size());
  for (const RldTerm &term : expression) {
    out.byte(static_cast<Byte>(term.op));
    if (term.op == RldTerm::Op::Push) {
      out.number(term.id);
      out.word(term.addend);
    }
  }
}

RldExpression readExpression(ByteReader &in) {
  RldExpression expression(in.count());
  for (RldTerm &term : expression) {
    term.op = readEnum(in, RldTerm::Op::Complement);
    if (term.op == RldTerm::Op::Push)
      term = {term.op, in.number(), in.word()};
  }
  return expression;
}

void writeRldEntry(ByteWriter &out, const RldEntry &entry) {
  out.byte(static_cast<Byte>(entry.kind) | entry.isByte * IsByte |
           entry.pcRelative * PcRelative);
  out.word(entry.at);
  if (entry.kind == RldEntry::Kind::Simple) {
    out.number(entry.id);
    out.word(entry.addend);
  } else if (entry.kind == RldEntry::Kind::Complex) {
    writeExpression(out, entry.expression);
  }
}

RldEntry readRldEntry(ByteReader &in) {
  Byte flags = in.byte();
  RldEntry entry{static_cast<RldEntry::Kind>(flags & KindMask), in.word(),
                 (flags & IsByte) != 0, (flags & PcRelative) != 0};
  if (entry.kind == RldEntry::Kind::Simple) {
    entry.id = in.number();
    entry.addend = in.word();
  } else if (entry.kind == RldEntry::Kind::Complex) {
    entry.expression = readExpression(in);
  } else if (entry.kind != RldEntry::Kind::Limit) {
    in.fail();
  }
  return entry;
}

void appendText(Bytes &deck, const TxtRecord &txt) {
  appendRecord(deck, "TXT", [&](ByteWriter &out) {
    out.number(txt.segment);
    out.word(txt.offset);
    out.bytes(txt.bytes);
  });
  if (!txt.rld.empty())
    appendRecord(deck, "RLD", [&](ByteWriter &out) {
      for (const RldEntry &entry : txt.rld)
        writeRldEntry(out, entry);
    });
}

bool readRecord(RecordReader &reader, llvm::StringRef type,
                llvm::function_ref<void(ByteReader &)> readFields) {
  std::optional<Record> record = reader.next();
  if (!record)
    return false;
  if (record->type != type)
    return reader.unknownType(*record);
  readFields(record->fields);
  return reader.finish(*record);
}

bool readDictionaries(RecordReader &reader, Module &module) {
  return readRecord(reader, "MOD",
                    [&](ByteReader &in) {
                      module.name = in.string();
                      module.ident = in.string();
                    }) &&
         readRecord(reader, "LIN",
                    [&](ByteReader &in) {
                      module.lines = readLineTable(in, reader.version);
                    }) &&
         readRecord(reader, "ESD", [&](ByteReader &in) {
           while (!in.atEnd())
             module.esd.push_back(readEsdEntry(in));
         });
}

/// Adds a record that follows the ESD to the module.
bool readBodyRecord(RecordReader &reader, Record &record, Module &module,
                    const ModuleCheck &check) {
  ByteReader &in = record.fields;
  Flaw flaw;
  if (record.type == "TXT") {
    module.txt.push_back({in.number(), in.word(), in.rest().vec()});
    flaw = check.text(module.txt.back());
  } else if (record.type == "RLD" && !module.txt.empty()) {
    TxtRecord &txt = module.txt.back();
    while (!in.atEnd() && !flaw)
      flaw = check.relocation(txt.rld.emplace_back(readRldEntry(in)), txt);
  } else if (record.type == "AST") {
    module.assertions.push_back({readEnum(in, Assertion::Condition::GE),
                                 readExpression(in), in.string().str(),
                                 readSourceLine(in)});
    flaw = check.assertion(module.assertions.back());
  } else if (record.type == "SYM") {
    while (!in.atEnd() && !flaw) {
      module.locals.push_back({in.string().str(), in.number(), in.word()});
      flaw = check.place(module.locals.back().segment);
    }
  } else if (record.type == "END") {
    module.end = {in.number(), in.word()};
    flaw = check.place(module.end.segment);
  } else {
    return reader.unknownType(record);
  }
  return flaw && !in.failed() ? reader.error(*flaw) : reader.finish(record);
}

} // namespace

void appendDeck(Bytes &deck, const Module &module) {
  deckFormat.writeHeader(deck);
  appendRecord(deck, "MOD", [&](ByteWriter &out) {
    out.string(module.name);
    out.string(module.ident);
  });
  appendRecord(deck, "LIN",
               [&](ByteWriter &out) { writeLineTable(out, module.lines); });
  appendRecord(deck, "ESD", [&](ByteWriter &out) {
    for (const EsdEntry &entry : module.esd)
      writeEsdEntry(out, entry);
  });
  for (const TxtRecord &txt : module.txt)
    appendText(deck, txt);
  for (const Assertion &assertion : module.assertions)
    appendRecord(deck, "AST", [&](ByteWriter &out) {
      out.byte(static_cast<Byte>(assertion.condition));
      writeExpression(out, assertion.expression);
      out.string(assertion.message);
      writeSourceLine(out, assertion.source);
    });
  if (!module.locals.empty())
    appendRecord(deck, "SYM", [&](ByteWriter &out) {
      for (const LocalSymbol &symbol : module.locals) {
        out.string(symbol.name);
        out.number(symbol.segment);
        out.word(symbol.value);
      }
    });
  appendRecord(deck, "END", [&](ByteWriter &out) {
    out.number(module.end.segment);
    out.word(module.end.offset);
  });
}

std::optional<Module> readDeck(RecordReader &reader) {
  Module module;
  if (!reader.readHeader(deckFormat) || !readDictionaries(reader, module))
    return std::nullopt;
  ModuleCheck check(module);
  if (Flaw flaw = check.esdAndLines()) {
    reader.error(*flaw);
    return std::nullopt;
  }
  while (std::optional<Record> record = reader.next()) {
    if (!readBodyRecord(reader, *record, module, check))
      break;
    if (record->type == "END")
      return module;
  }
  return std::nullopt;
}

} // namespace fanfold
