/** The host's side of a launched program: its files, its streams, the libraries that the ROM lacks, and the audit. */

import { InputError } from "../../machine.ts";
import type { Invocation } from "../../shell.ts";
import type { Board } from "../board.ts";
import { latin1Bytes, whyForeign } from "../characters.ts";
import { Area, areaBytesFor, DosListEditor } from "../dos/dos-list.ts";
import { type Arguments, Handler, type HandlerState } from "../dos/handler.ts";
import { Streams, type StreamsState } from "../dos/streams.ts";
import { Action, bptrAt, bstr, Cli, DosError, DosList, FileLock, Packet, Process } from "../dos/structures.ts";
import type { Node, TreeState } from "../dos/tree.ts";
import { Volumes } from "../dos/volumes.ts";
import { ADDRESS_SPACE } from "../layout.ts";
import { callLibrary, libraryFile } from "../libraries/index.ts";
import { repairSignedDivision } from "../libraries/signed-division.ts";
import { Audit, type AuditState } from "./audit.ts";
import { setLongs } from "./exec.ts";
import { HostCall } from "./host-call.ts";
import type { Launcher } from "./launcher.ts";
import { ALLOC_MEM, Kept, WATCHED_CALLS, type WatchedCall } from "./watched-calls.ts";

const MEMF_CLEAR = 0x10000;
const LIB_VERSION = 20;
const FIRST_VERSION_WITH_LONG_PROCESS = 36;
const LONGEST_ARGUMENTS = 4096;
/** The shell keeps the name of its current directory in a buffer that holds this much on every Kickstart. */
const LONGEST_SET_NAME = 78;
/** An entry of the DOS list, with its longest name and its lock. */
const ENTRY_BYTES = areaBytesFor(DosList.bytes) + areaBytesFor(32) + areaBytesFor(FileLock.bytes);
/** These fail with -1, and the rest with 0. */
const COUNTING_ACTIONS: readonly number[] = [Action.read, Action.write, Action.seek, Action.setFileSize];
/** Which arguments are the lock and the name, in packets that open something. */
const OPENING_ACTIONS: Readonly<Record<number, number>> = {
  [Action.locateObject]: 0,
  [Action.findInput]: 1,
  [Action.findUpdate]: 1,
  [Action.findOutput]: 1,
};

export interface ServicesState {
  readonly tree: TreeState;
  readonly handler: HandlerState;
  readonly streams: StreamsState;
  readonly audit: AuditState;
}

/** What the parts hold is never changed in place, so one level is all that a snapshot needs to copy. */
function copyOf<State extends object>(state: State): State {
  const copy = (part: unknown): unknown => {
    if (part instanceof Map) return new Map(part);
    if (Array.isArray(part)) return [...part];
    return part instanceof Object ? { ...part } : part;
  };
  return Object.fromEntries(Object.entries(state).map(([name, part]) => [name, copy(part)])) as State;
}

export interface Launched {
  readonly name: string;
  readonly bytes: Uint8Array;
  readonly invocation: Invocation;
  /** An address in words. */
  nameOf(address: number): string;
}

export class Services {
  readonly volumes: Volumes;
  readonly streams: Streams;
  readonly audit: Audit;
  /** The address whose callers the host must hear of. */
  readonly entry: number;
  private readonly handler: Handler;
  private readonly volumeEntries = new Map<number, number>();
  private readonly assignLocks = new Map<number, string>();
  private readonly standIns: number;
  private readonly home: number;
  private readonly path: string;
  private readonly arguments: string;

  /** Call while the launcher waits after the boot. */
  constructor(
    private readonly board: Board,
    private readonly launcher: Launcher,
    program: Launched,
  ) {
    const { memory } = board;
    const { invocation, nameOf } = program;
    const volumes = new Volumes(invocation);
    const { tree } = volumes;
    const [start, end] = [launcher.field("start"), launcher.field("end")];
    this.volumes = volumes;
    this.entry = launcher.field("host");
    this.standIns = tree.addVolume("LIBS");
    this.handler = new Handler({
      memory,
      volumes,
      port: launcher.field("filesPort"),
      volumeEntries: this.volumeEntries,
      assignLocks: this.assignLocks,
      standIn: (name) => this.standIn(name),
    });
    this.streams = new Streams({ memory, port: launcher.field("streamsPort"), invocation, tree });
    this.audit = new Audit({ board, nameOf, isLaunchers: (address) => address >= start && address < end });

    this.home = volumes.homeFor(invocation.home);
    tree.place(this.home, program.name, program.bytes);
    this.path = volumes.pathOf(tree.child(this.home, program.name)!.id);
    this.arguments = argumentLine(invocation.arguments ?? "");
    // The room of two more entries holds the process's own locks, and the code for signed division.
    const entries = volumes.assigns.size + volumes.roots.length + 2;
    const texts = areaBytesFor(this.path.length + 1) + areaBytesFor(this.arguments.length + 1);
    launcher.setField("areaBytes", entries * ENTRY_BYTES + texts);
    if (invocation.stack)
      setLongs(memory, launcher.cli + Cli.defaultStack, Math.ceil(Math.min(invocation.stack, ADDRESS_SPACE) / 4));
  }

  save(): ServicesState {
    const { volumes, handler, streams, audit } = this;
    return {
      tree: volumes.tree.save(),
      handler: copyOf(handler.state),
      streams: copyOf(streams.state),
      audit: copyOf(audit.state),
    };
  }

  get process(): number {
    return this.launcher.field("process");
  }

  restore({ tree, handler, streams, audit }: ServicesState): void {
    this.volumes.tree.restore(tree);
    this.handler.state = copyOf(handler);
    this.streams.state = copyOf(streams);
    this.audit.state = copyOf(audit);
  }

  /** Call as the guest calls `entry`. */
  call(): void {
    const { audit, streams, volumes } = this;
    const { cpu, memory } = this.board;
    const stack = cpu.get("sp");
    const number = memory.long(stack);
    if (number >= HostCall.library) callLibrary(number - HostCall.library, { cpu, memory, volumes });
    else if (number >= HostCall.after) this.afterCall(WATCHED_CALLS[number - HostCall.after]!, stack);
    else if (number >= HostCall.before) this.beforeCall(WATCHED_CALLS[number - HostCall.before]!, stack);
    else if (number === HostCall.packet) this.packet();
    else if (number === HostCall.mount) this.mount(cpu.get("d0"));
    else if (number === HostCall.starting) {
      streams.connect(this.process);
      if (this.hasLongProcess) streams.connectErrors(this.process);
      audit.start();
    } else {
      streams.disconnect();
      audit.finish();
    }
  }

  /** Whether a Process has the fields from `pr_HomeDir` to `pr_CES`. */
  private get hasLongProcess(): boolean {
    return this.board.memory.word(this.launcher.field("dos") + LIB_VERSION) >= FIRST_VERSION_WITH_LONG_PROCESS;
  }

  /** The ROM's calls of AllocMem are heard of only during the launcher's LoadSeg, for the host to clear the memory. */
  private beforeCall(call: WatchedCall, stack: number): void {
    const { cpu, memory } = this.board;
    if (call === ALLOC_MEM && memory.isRom(memory.long(stack + 4))) cpu.set("d1", cpu.get("d1") & ~MEMF_CLEAR);
    else this.audit.before(call, stack);
  }

  private afterCall(call: WatchedCall, stack: number): void {
    const { cpu, memory } = this.board;
    if (call !== ALLOC_MEM || !memory.isRom(memory.long(stack + Kept.caller))) this.audit.after(call, stack);
    else if (cpu.get("d0")) memory.write(cpu.get("d0"), new Uint8Array(memory.long(stack + Kept.d0)));
  }

  private mount(areaStart: number): void {
    const { launcher, volumes, handler } = this;
    const { memory } = this.board;
    const [dos, process, port] = [launcher.field("dos"), launcher.field("process"), launcher.field("filesPort")];
    const area = new Area(memory, areaStart);
    const lock = (node: number): number => {
      handler.state.spareLocks.push(area.take(FileLock.bytes));
      return handler.lock(node);
    };
    const list = new DosListEditor(memory, dos, area, port);
    list.dropAssigns();
    for (const root of volumes.roots) this.volumeEntries.set(root, list.addVolume(volumes.tree.node(root).name));
    for (const [name, node] of volumes.assigns) {
      const assigned = lock(node);
      this.assignLocks.set(assigned, name);
      list.addAssign(name, assigned);
    }

    setLongs(memory, process + Process.currentDir, lock(volumes.system));
    setLongs(memory, process + Process.fileSystemTask, port);
    memory.write(
      bptrAt(memory, launcher.cli + Cli.setName),
      bstr(volumes.pathOf(volumes.system).slice(0, LONGEST_SET_NAME)),
    );
    if (this.hasLongProcess) setLongs(memory, process + Process.homeDir, lock(this.home));
    launcher.setField("path", area.holding(latin1Bytes(`${this.path}\0`)));
    launcher.setField("arguments", area.holding(latin1Bytes(`${this.arguments}\0`)));
    launcher.setField("argumentBytes", this.arguments.length);
    repairSignedDivision(memory, area);
  }

  private packet(): void {
    const { handler, streams } = this;
    const { cpu, memory } = this.board;
    const [port, packet, spare] = [cpu.get("a5"), cpu.get("a2"), cpu.get("d4")];
    if (spare && handler.state.spareLocks.length === 0) {
      handler.state.spareLocks.push(spare);
      cpu.set("d4", 0);
    }
    const action = memory.long(packet + Packet.type);
    const given = [0, 4, 8, 12].map((offset) => memory.long(packet + Packet.arg1 + offset) | 0) as unknown as Arguments;
    const isOfFiles = port === this.launcher.field("filesPort");
    let result: number | undefined;
    let refusal: DosError | undefined;
    try {
      result = isOfFiles ? handler.answer(action, given) : streams.answer(action, given);
    } catch (error) {
      if (!(error instanceof DosError)) throw error;
      [result, refusal] = [COUNTING_ACTIONS.includes(action) ? -1 : 0, error];
    }
    if (isOfFiles) this.noteOpen(action, given, refusal);
    cpu.set("a0", result === undefined ? streams.state.console : memory.long(packet + Packet.port));
    if (result === undefined) return;
    setLongs(memory, packet + Packet.res1, result, refusal?.code ?? 0);
    setLongs(memory, packet + Packet.port, port);
  }

  /** The system tries several places for a library, and a variable that is not set is no fault. */
  private noteOpen(action: number, given: Arguments, refusal: DosError | undefined): void {
    const at = OPENING_ACTIONS[action];
    if (at === undefined || this.audit.isOpening) return;
    const path = this.handler.pathOf(given[at]!, given[at + 1]!);
    if (!/^ENV(ARC)?:|^(?!LIBS:|DEVS:).*\.(library|device)$/i.test(path)) this.audit.noteOpen(path, refusal?.reason);
  }

  private standIn(name: string): Node | undefined {
    const { tree } = this.volumes;
    const bytes = tree.child(this.standIns, name) ? undefined : libraryFile(name, this.entry);
    if (bytes) tree.place(this.standIns, name, bytes);
    return tree.child(this.standIns, name);
  }
}

function argumentLine(text: string): string {
  const why = whyForeign(text) ?? (/[\0\n]/.test(text) ? "they must be one line" : undefined);
  if (why) throw new InputError(`the arguments cannot be given: ${why}.`);
  if (text.length > LONGEST_ARGUMENTS)
    throw new InputError(`the arguments are past the limit of ${LONGEST_ARGUMENTS} characters.`);
  return `${text}\n`;
}
