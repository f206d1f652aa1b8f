/** Amiga programs that make a list of library calls, and what each call gave. */

import { started } from "./amiga.ts";

const VECTORS = {
  Open: 30,
  Close: 36,
  Read: 42,
  Write: 48,
  Input: 54,
  Output: 60,
  Seek: 66,
  DeleteFile: 72,
  Rename: 78,
  Lock: 84,
  UnLock: 90,
  DupLock: 96,
  Examine: 102,
  ExNext: 108,
  Info: 114,
  CreateDir: 120,
  CurrentDir: 126,
  SetComment: 180,
  SetProtection: 186,
  WaitForChar: 204,
  ParentDir: 210,
  AllocDosObject: 228,
  DoPkt: 240,
  LockRecord: 270,
  DupLockFromFH: 372,
  OpenFromLock: 378,
  ParentOfFH: 384,
  ExamineFH: 390,
  SetFileDate: 396,
  NameFromLock: 402,
  SameLock: 420,
  SetMode: 426,
  ExAll: 432,
  MakeLink: 444,
  ChangeMode: 450,
  SetFileSize: 456,
  GetFileSysTask: 522,
  GetArgStr: 534,
  GetProgramName: 576,
  IsFileSystem: 708,
  PutStr: 948,
};
export const [OLD, NEW, UPDATE, SHARED, EXCLUSIVE] = [1005, 1006, 1004, -2, -1];
const BUFFER_BYTES = 260;

/** The result of the call with that index, counted back if it is negative. */
export const result = (index) => ({ index });
/** The call's own buffer, or that of an earlier one. */
export const buffer = (index = 0) => ({ index, isBuffer: true });
/** A BCPL pointer to the call's own buffer. */
export const BCPL_BUFFER = buffer();

/** Each call is a function of dos.library, and then D1 onwards. Text stands for its address. */
export function callsSource(calls, code = 0) {
  const operand = (given, call, at) => {
    if (typeof given !== "object") return typeof given === "string" ? `#text${call}_${at}` : `#${given}`;
    const index = given.index < 0 || (given.isBuffer && !given.index) ? call + given.index : given.index;
    return given.isBuffer ? `#buffers+${BUFFER_BYTES * index}` : `results+${8 * index}`;
  };
  const body = calls.flatMap(([name, ...given], call) => [
    ...given.map((each, at) => ` move.l ${operand(each, call, at)},d${at + 1}`),
    ...given.flatMap((each, at) => (each === BCPL_BUFFER ? ` lsr.l #2,d${at + 1}` : [])),
    ` jsr -${VECTORS[name]}(a6)\n move.l d0,results+${8 * call}\n jsr -132(a6)\n move.l d0,results+${8 * call + 4}`,
  ]);
  const texts = calls.flatMap(([, ...given], call) =>
    given.flatMap((each, at) =>
      typeof each === "string" ? `text${call}_${at} dc.b ${[...Buffer.from(each, "latin1"), 0]}` : [],
    ),
  );
  return [
    " move.l 4.w,a6\n lea dos(pc),a1\n jsr -408(a6)\n move.l d0,a6",
    ...body,
    ` move.l a6,a1\n move.l 4.w,a6\n jsr -414(a6)\n move.l #${code},d0\n rts\ndos dc.b "dos.library",0`,
    ...texts,
    ` section b,bss\nresults ds.l ${2 * calls.length + 1}\nbuffers ds.b ${BUFFER_BYTES * calls.length + 4}`,
  ].join("\n");
}

/** Runs the calls to their end. Gives, for each, its `value`, IoErr's `error` and its buffer's `bytes`. */
export function called(calls, invocation) {
  const person = started({ "tool.s": callsSource(calls) }, { invocation });
  for (let frame = 0; frame < 500 && person.events.length === 0; frame++) person.wait(1);
  if (person.events[0]?.code !== "0") throw new Error(`the calls ended with ${JSON.stringify(person.events)}`);
  const { machine } = person;
  const read = (symbol, offset, length) => Buffer.from(machine.read(machine.locate({ symbol }) + offset, length));
  const answers = calls.map((_, call) => ({
    value: read("results", 8 * call, 4).readInt32BE(),
    error: read("results", 8 * call + 4, 4).readInt32BE(),
    bytes: read("buffers", BUFFER_BYTES * call, BUFFER_BYTES),
  }));
  return { answers, machine, command: person.model.shell.commandOf(machine) };
}

export const textIn = (bytes, from = 0) => bytes.toString("latin1", from, bytes.indexOf(0, from));

/** The calls that write a whole file. */
export const writing = (path, text) => [
  ["Open", path, NEW],
  ["Write", result(-1), text, text.length],
  ["Close", result(-2)],
];
