/** A command's standard input and output, and the console's other packets when the command has no window. */

import type { Invocation, Printed } from "../../shell.ts";
import { latin1Bytes, latin1Text } from "../characters.ts";
import { type GuestMemory, setLongs } from "../system/exec.ts";
import { type Arguments, transferLength } from "./handler.ts";
import { Action, bptrAt, DOSTRUE, FileHandle, Process, refuse } from "./structures.ts";
import type { Tree } from "./tree.ts";

/** The `fh_Arg1` of each. A console's own is an address. */
const Stream = { input: 1, output: 2, errors: 3 } as const;

/** AROS takes about 12 frames for each, once it has to scroll. */
const MANY_LINES = 50;

/** A console answers these in its input: the window status request, and the request for the cursor's position. */
// biome-ignore lint/suspicious/noControlCharactersInRegex: ESC [ stands for CSI.
const REQUESTS = /(?:\x9b|\x1b\[)(?:0? q|6n)/g;
const LONGEST_REQUEST = "\x1b[0 q".length;
/** The rows and columns are those of AROS's PAL console. */
const WINDOW_REPORT = "\x9b1;1;28;76 r";
const CURSOR_REPORT = "\x9b1;1R";

export interface StreamsState {
  readonly printed: Printed[];
  inputRead: number;
  /** With no console: the reports that it would have sent, which are read before the input. */
  reports?: string;
  /** The end of what was last written, since a request can take several writes. */
  lastWritten?: string;
  isRaw: boolean;
  /** The real console's port, and the longs to put back once the command has returned. */
  console: number;
  readonly replaced: [address: number, long: number][];
}

interface Wiring {
  readonly memory: GuestMemory;
  readonly port: number;
  readonly invocation: Invocation;
  readonly tree: Tree;
}

export class Streams {
  state: StreamsState = {
    printed: [],
    inputRead: 0,
    isRaw: false,
    console: 0,
    replaced: [],
  };

  constructor(private readonly pins: Wiring) {}

  /** Has the packets of the process's handles sent to our port. */
  connect(process: number): void {
    const { memory, port, invocation } = this.pins;
    const [input, output] = [bptrAt(memory, process + Process.input), bptrAt(memory, process + Process.output)];
    this.state.console = memory.long(output + FileHandle.type);
    this.replace(output + FileHandle.type, port);
    this.replace(process + Process.consoleTask, port);
    this.replace(input + FileHandle.type, port);
    if (invocation.withoutConsole) this.replace(output + FileHandle.arg1, Stream.output);
    else if (!invocation.input) return;
    this.replace(input + FileHandle.arg1, Stream.input);
    this.replace(input + FileHandle.interactive, 0);
  }

  /** Call after `connect`, from Kickstart 2 on. C libraries write their standard error to `pr_CES`, if it is set. */
  connectErrors(process: number): void {
    const { memory, port, invocation } = this.pins;
    const errors = bptrAt(memory, process + Process.errors);
    if (!errors || memory.long(errors + FileHandle.type) !== this.state.console) return;
    this.replace(errors + FileHandle.type, port);
    if (invocation.withoutConsole) this.replace(errors + FileHandle.arg1, Stream.errors);
  }

  hints(): string[] {
    const { printed, replaced } = this.state;
    if (this.pins.invocation.withoutConsole || replaced.length === 0) return [];
    const lines = printed.reduce((count, { text }) => count + text.split("\n").length - 1, 0);
    return lines > MANY_LINES
      ? [`It has printed ${lines} lines on the console, which is slow. \`console: false\` spares that.`]
      : [];
  }

  disconnect(): void {
    for (const [address, long] of this.state.replaced.splice(0).reverse()) setLongs(this.pins.memory, address, long);
  }

  /** Gives `dp_Res1`, or nothing if the packet is to go on to the console. */
  answer(action: number, [first, buffer, length]: Arguments): number | undefined {
    const { memory, invocation, tree } = this.pins;
    const { state } = this;
    if (action === Action.write) {
      const text = latin1Text(memory.read(buffer, transferLength(length)));
      tree.charge(length);
      const stream = first === Stream.errors ? "errors" : "output";
      // Only in raw mode can a program read a report at once. Otherwise what looks like a request may be binary data.
      state.printed.push({ stream, text: state.isRaw ? text.replace(REQUESTS, "") : text });
      if (state.isRaw && invocation.withoutConsole) this.answerRequests(text);
    }
    if (action === Action.screenMode) state.isRaw = first !== 0;
    const isOfInput =
      first === Stream.input && [Action.read, Action.write, Action.seek, Action.end].some((each) => each === action);
    if (!invocation.withoutConsole && !isOfInput) return undefined;
    switch (action) {
      case Action.write:
        return length;
      case Action.read: {
        const bytes = this.take(transferLength(length));
        memory.write(buffer, bytes);
        return bytes.length;
      }
      // C libraries open the console, as `*`, for their standard error.
      case Action.findInput:
      case Action.findOutput:
      case Action.findUpdate:
        setLongs(memory, 4 * first + FileHandle.interactive, DOSTRUE);
        setLongs(memory, 4 * first + FileHandle.arg1, Stream.errors);
        return DOSTRUE;
      case Action.waitChar:
        return state.reports || state.inputRead < this.input.length ? DOSTRUE : 0;
      case Action.end:
      case Action.screenMode:
      case Action.flush:
        return DOSTRUE;
      default:
        return refuse("actionNotKnown");
    }
  }

  private answerRequests(text: string): void {
    const { state } = this;
    const { lastWritten = "", reports = "" } = state;
    const written = lastWritten + text;
    const fresh = [...written.matchAll(REQUESTS)].filter((found) => found.index + found[0].length > lastWritten.length);
    state.reports =
      reports + fresh.map(([request]) => (request.endsWith("q") ? WINDOW_REPORT : CURSOR_REPORT)).join("");
    state.lastWritten = written.slice(-LONGEST_REQUEST);
  }

  private take(length: number): Uint8Array {
    const { state } = this;
    const { reports, inputRead } = state;
    if (reports) {
      state.reports = reports.slice(length);
      return latin1Bytes(reports.slice(0, length));
    }
    const bytes = this.input.subarray(inputRead, inputRead + length);
    state.inputRead += bytes.length;
    return bytes;
  }

  private get input(): Uint8Array {
    return this.pins.invocation.input?.() ?? new Uint8Array();
  }

  private replace(address: number, long: number): void {
    const { memory } = this.pins;
    this.state.replaced.push([address, memory.long(address)]);
    setLongs(memory, address, long);
  }
}
