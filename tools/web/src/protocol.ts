// The JSON that passes between the page and tools/web/binding. Bytes travel as base64.

export interface RawFile {
  name: string;
  bytes: string;
}

/** All that decides what a build makes. */
export interface Inputs {
  files: RawFile[];
  model: string;
  dialect: string;
}

export interface Place {
  file: string;
  line: number;
}

/** `column` and `length` count bytes of UTF-8. A field that is not known is 0 or empty. */
export interface Location extends Place {
  column: number;
  length: number;
}

export interface Message {
  severity: "error" | "warning" | "note";
  at: Location;
  text: string;
  notes: { at: Location; text: string }[];
}

export interface TextRecord {
  segment: string;
  offset: number;
  /** As the assembler left them. */
  bytes: number[];
  rld: { at: number; width: number; text: string }[];
}

export interface Module {
  name: string;
  file: string;
  listing: string;
  esd: { type: string; name: string; text: string; place?: Place }[];
  txt: TextRecord[];
  end: string;
}

/** One thing that a pass of the linker did, in the words of --explain. */
export interface LinkStep {
  pass: number;
  text: string;
  /** What it entered in the GEST. */
  entry?: { type: string; name: string; value: number; module: string };
}

/** The way that the bytes of one statement take to the tape. */
export interface Trace extends Place {
  /** Its line in a macro's definition, if it came from one. */
  definition?: Place;
  module: number;
  record: number;
  /** Where in the record. */
  at: number;
  /** The link steps that loaded it, and then those that relocated it. */
  steps: number[];
  address: number;
  bytes: number[];
  label: string;
  /** For each byte, its frame of the tape. */
  frames: number[];
}

export interface TapePart {
  kind: "loader" | "block";
  name: string;
  text: string;
  first: number;
  end: number;
  isDamaged: boolean;
}

export interface Tape {
  frames: string;
  summary: string;
  parts: TapePart[];
}

export interface Build {
  messages: Message[];
  modules: Module[];
  steps: LinkStep[];
  map: string;
  mapPicture: string;
  traces: Trace[];
  /** The sources of the run-time routines that were linked. */
  library: { name: string; text: string }[];
  /** The arguments with which `fanfold build` punches `tape`, but for -o. */
  options: string[];
  inputs: string[];
  /** Whether the only input is a tape or another finished program. */
  isReady: boolean;
  /** The rest is there if there is something to boot. */
  tape?: Tape;
  /** The same program without the loader; not for a tape that was opened. */
  lda?: string;
}

export interface MachineState {
  phase: "loading" | "running" | "paused" | "ended";
  status: string;
  /** Which motions are possible from here. */
  allows: { continue: boolean; step: boolean; back: boolean };
  /** Printed since the last reply. */
  output: string;
  /** How long there is nothing to do. */
  idleMilliseconds: number;
  /** Missing if no machine could be set up. */
  machine?: {
    /** The one under the reader's head. */
    frame: number;
    /** R0 to R7, and then the PSW. */
    registers: number[];
    psw: string;
    instructions: number;
    /** The next one, or in the phase "ended" the one that ended the run. */
    instruction: string;
  };
  /** The user's own line. Inside the library or the monitor, it is the line that called them. */
  place?: Place;
  report: Message[];
}

export type Motion = "continue" | "step" | "next" | "instruction";

export interface Variable {
  name: string;
  address: number;
  bytes: number;
  layout: "words" | "bytes" | "text";
}

export interface Inspection {
  /** The 64 KiB that the program sees, now and before the last motion. */
  memory: string;
  before: string;
  /** A byte for each word, which is 0 where there is neither memory nor a device. */
  present: string;
  variables: Variable[];
  /** These two are empty while the machine moves. The innermost call and the top of the stack come first. */
  calls: { text: string; place?: Place }[];
  stack: { address: number; meaning: string }[];
}

/** A register, or bytes of memory. With `variable`, `at` counts from wherever a build puts that. */
export type Storage = { register: number } | { variable?: string; at: number; bytes: number };

export interface TestResult {
  name: string;
  hasPassed: boolean;
  at: Location;
  messages: Message[];
}

/** Any call can be answered with a refusal, which changes nothing. */
export interface Refusal {
  refusal: string;
}

export interface Calls {
  choices: [object, { models: string[]; dialects: string[] }];
  identify: [{ file: RawFile }, { isText: boolean }];
  build: [Inputs, Build];
  /** `messages` are those that belong to no one test. */
  test: [Inputs, { results: TestResult[]; messages: Message[] }];
  /** Turns a finished program into the files of a project. */
  recover: [Inputs, { files: RawFile[]; messages: Message[] }];
  /** Powers up a machine with the last build's tape in its reader. */
  boot: [{ realtime: boolean }, MachineState];
  /** Runs for a moment, or while loading until `frames` more have been read. */
  proceed: [{ frames: number }, MachineState];
  move: [{ motion: Motion; backward: boolean }, MachineState];
  stop: [object, MachineState];
  type: [{ keys: string }, object];
  realtime: [{ realtime: boolean }, object];
  stopPoints: [{ breakpoints: Place[]; watchpoints: Storage[] }, object];
  /** The answer is empty until the program has been loaded. */
  inspect: [object, Partial<Inspection>];
  /** `expression` is in the debugger's language. */
  evaluate: [{ expression: string }, { value: number }];
  store: [{ storage: Storage; expression: string }, MachineState];
}
