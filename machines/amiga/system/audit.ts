/** Follows what a program takes from the system and gives back, and what it fails to open. */

import type { Board } from "../board.ts";
import { Interrupt } from "../paula/interrupts.ts";
import { DMACON, Dmacon, INTENA } from "../registers.ts";
import { ExecBase, execBase, stringAt } from "./exec.ts";
import { interruptVectors } from "./interrupts.ts";
import { Kept, type Resource, WATCHED_CALLS, type WatchedCall } from "./watched-calls.ts";

const MOST_UNOPENED = 10;
const MEMLIST_FAILED = 2 ** 31;
const INT_VECTOR_BYTES = 12;
const IV_NODE = 8;

/** The bits that a program must leave as it found them. The blitter's and the disk's interrupts come and go. */
const SWITCHES = {
  [DMACON]: { name: "DMACON", mask: 0x7ff & ~Dmacon.dsken },
  [INTENA]: { name: "INTENA", mask: 0x7fff & ~(Interrupt.blit | Interrupt.dskblk | Interrupt.dsksyn) },
} as const;
type SwitchRegister = keyof typeof SWITCHES;

interface Taken {
  /** As in `AllocMem(1000)`. */
  readonly call: string;
  readonly caller: number;
  /** For memory that is freed by size: where it lies, and how much of it has yet to be freed. */
  readonly block?: { readonly start: number; readonly end: number; readonly left: number };
}

/** Exec deals in units of eight bytes. */
const inUnits = (bytes: number): number => 8 * Math.ceil(bytes / 8);

export interface AuditState {
  /** By resource and address. A library can be opened many times. */
  readonly taken: Map<string, readonly Taken[]>;
  /** The outermost call of Forbid and of Disable. */
  readonly nested: Map<string, number>;
  /** By register and bit: where the program last changed it, unless the system has done so since. */
  readonly switched: Map<string, number>;
  /** Why each could not be opened, by name. */
  readonly unopened: Map<string, string>;
  /** The tasks that are in OpenLibrary or OpenDevice, once for each call. What happens there is the library's doing. */
  readonly opening: number[];
  readonly switches: Record<SwitchRegister, number>;
  requesters: number;
  /** While the program runs: the hardware as it found it. */
  found?: {
    readonly switches: Readonly<Record<SwitchRegister, number>>;
    readonly vectors: readonly number[];
    readonly handlers: readonly number[];
  };
  unreturned: readonly string[];
}

const hex = (number: number, digits = 4): string => `$${number.toString(16).toUpperCase().padStart(digits, "0")}`;
const bitsOf = (word: number): number[] => Array.from({ length: 15 }, (_, bit) => 1 << bit).filter((bit) => word & bit);

interface Wiring {
  readonly board: Board;
  isLaunchers(address: number): boolean;
  nameOf(address: number): string;
}

export class Audit {
  state: AuditState = {
    taken: new Map(),
    nested: new Map(),
    switched: new Map(),
    unopened: new Map(),
    opening: [],
    switches: { [DMACON]: 0, [INTENA]: 0 },
    requesters: 0,
    unreturned: [],
  };

  constructor(private readonly pins: Wiring) {}

  get isOpening(): boolean {
    return this.state.opening.length > 0;
  }

  start(): void {
    const switches = { [DMACON]: this.switches(DMACON), [INTENA]: this.switches(INTENA) };
    Object.assign(this.state.switches, switches);
    this.state.unreturned = ["It has yet to return to the shell."];
    this.state.found = { switches, vectors: interruptVectors(this.pins.board), handlers: this.handlers() };
  }

  noteOpen(name: string, whyNot: string | undefined): void {
    const { unopened } = this.state;
    unopened.delete(name);
    if (whyNot !== undefined) unopened.set(name, whyNot);
    if (unopened.size > MOST_UNOPENED) unopened.delete(unopened.keys().next().value!);
  }

  hints(): string[] {
    const { unopened, requesters } = this.state;
    const names = [...unopened].map(([name, why]) => (why ? `${name} (${why})` : name));
    return [
      ...(names.length > 0 ? [`The program could not open ${names.join(", ")}.`] : []),
      ...(requesters > 0 ? ["A requester is waiting for an answer."] : []),
    ];
  }

  /** Call as the function is entered. `stack` points at the host call's number. */
  before(call: WatchedCall, stack: number): void {
    const { state } = this;
    const { cpu, memory } = this.pins.board;
    if (call.asks) state.requesters++;
    if (call.opens) state.opening.push(this.task);
    const caller = memory.long(stack + 4);
    if (call.nests && memory.byte(this.exec + call.nests) === 0xff) state.nested.set(call.name, caller);
    if (!call.gives || state.taken.size === 0) return;
    const key = `${call.gives[0]} ${cpu.get(call.gives[1])}`;
    if (call.isSized && this.freePart(key, memory.isRom(caller))) return;
    const left = state.taken.get(key)?.slice(0, -1);
    if (left?.length) state.taken.set(key, left);
    else state.taken.delete(key);
  }

  /** Call as it returns. */
  after(call: WatchedCall, stack: number): void {
    const { state } = this;
    const { cpu, memory } = this.pins.board;
    if (call.asks) state.requesters--;
    if (call.opens) state.opening.splice(state.opening.indexOf(this.task), 1);
    const given = (name: keyof typeof Kept): number => memory.long(stack + Kept[name]);
    const [caller, result] = [given("caller"), cpu.get("d0")];
    if (!call.takes || this.pins.isLaunchers(caller)) return;
    const [resource, register] = call.takes;
    const failed = hasFailed(resource, result);
    let detail = /^Alloc(Mem|Abs|Vec)$|Int/.test(call.name) ? `${given("d0")}` : "";
    if (call.opens) {
      const name = stringAt(memory, given(call.opens));
      const number = call.name === "OldOpenLibrary" ? 0 : given("d0") | 0;
      const wanted = resource === "device" ? `unit ${number}` : number ? `version ${number}` : "";
      this.noteOpen(name, failed ? wanted : undefined);
      detail = `"${name}"`;
    }
    if (failed || state.opening.includes(this.task)) return;
    const key = `${resource} ${register === "result" ? result : given(register)}`;
    const earlier = resource === "library" ? (state.taken.get(key) ?? []) : [];
    const left = inUnits(given("d0"));
    const block = call.isSized ? { start: result, end: result + left, left } : undefined;
    state.taken.set(key, [...earlier, { call: `${call.name}(${detail})`, caller, block }]);
  }

  /** Call after a write to DMACON or INTENA. */
  switchWritten(register: number): void {
    const { switches, switched } = this.state;
    const { cpu, memory } = this.pins.board;
    const now = this.switches(register as SwitchRegister);
    const changed = now ^ switches[register as SwitchRegister];
    switches[register as SwitchRegister] = now;
    const pc = cpu.get("pc");
    const isSystem = memory.isRom(pc);
    if (!changed || (isSystem && switched.size === 0)) return;
    for (const bit of bitsOf(changed)) {
      if (isSystem) switched.delete(`${register} ${bit}`);
      else switched.set(`${register} ${bit}`, pc);
    }
  }

  /** Call as the program returns. */
  finish(): void {
    this.state.unreturned = [...this.stillTaken(), ...this.stillNested(), ...this.stillChanged()];
    this.state.found = undefined;
  }

  /** Notes a FreeMem, and tells whether it was of a block that we follow. The system frees only from a block's start. */
  private freePart(key: string, isSystem: boolean): boolean {
    const { taken } = this.state;
    const { cpu } = this.pins.board;
    const address = cpu.get("a1");
    for (const each of taken.has(key) || isSystem ? [key] : taken.keys()) {
      const [call] = taken.get(each) ?? [];
      if (!call?.block || address < call.block.start || address >= call.block.end) continue;
      const left = call.block.left - inUnits(cpu.get("d0"));
      if (left > 0) taken.set(each, [{ ...call, block: { ...call.block, left } }]);
      else taken.delete(each);
      return true;
    }
    return false;
  }

  private stillTaken(): string[] {
    const { taken, found } = this.state;
    const newHandlers = this.handlers().filter((handler, bit) => handler !== found!.handlers[bit]);
    const counts = new Map<string, number>();
    for (const [key, calls] of taken) {
      // A handler is given back by setting the old one again.
      if (key.startsWith("handler") && !newHandlers.some((handler) => key === `handler ${handler}`)) continue;
      for (const { call, caller, block } of calls) {
        const part = block && block.left < block.end - block.start ? `${block.left} bytes of ` : "";
        const text = `${part}${call}, called before ${this.pins.nameOf(caller)}`;
        counts.set(text, (counts.get(text) ?? 0) + 1);
      }
    }
    return [...counts].map(([text, count]) => (count > 1 ? `${text}, ${count} times` : text));
  }

  private stillNested(): string[] {
    const { memory } = this.pins.board;
    return NESTING_CALLS.filter(({ nests }) => memory.byte(this.exec + nests!) !== 0xff).map((call) => {
      const caller = this.state.nested.get(call.name);
      return `${call.name}()${caller === undefined ? "" : `, called before ${this.pins.nameOf(caller)}`}`;
    });
  }

  private stillChanged(): string[] {
    const { found, switched } = this.state;
    const registers = ([DMACON, INTENA] as const).flatMap((register) => {
      const { name, mask } = SWITCHES[register];
      const [was, is] = [found!.switches[register], this.switches(register)];
      const writers = bitsOf((was ^ is) & mask).flatMap((bit) => switched.get(`${register} ${bit}`) ?? []);
      const places = [...new Set(writers)].map(this.pins.nameOf).join(" and ");
      return places ? `${name}, which was ${hex(was)} and is ${hex(is)}, written at ${places}` : [];
    });
    const vectors = interruptVectors(this.pins.board).flatMap((vector, level) =>
      vector === found!.vectors[level]
        ? []
        : `the vector of level ${level} interrupts, which leads to ${this.pins.nameOf(vector)}`,
    );
    return [...registers, ...vectors];
  }

  private get exec(): number {
    return execBase(this.pins.board.memory) ?? 0;
  }

  private get task(): number {
    return this.pins.board.memory.long(this.exec + ExecBase.thisTask);
  }

  private switches(register: SwitchRegister): number {
    const { bus, devices } = this.pins.board;
    return register === DMACON ? bus.dmacon : devices.interrupts.intena;
  }

  /** What SetIntVector has set for each bit of INTREQ. */
  private handlers(): number[] {
    const table = this.exec + ExecBase.intVects;
    return bitsOf(-1).map((_, bit) => this.pins.board.memory.long(table + bit * INT_VECTOR_BYTES + IV_NODE));
  }
}

const NESTING_CALLS = WATCHED_CALLS.filter(({ nests }) => nests);

function hasFailed(resource: Resource, result: number): boolean {
  if (resource === "device") return (result & 0xff) !== 0;
  return (resource === "memory" || resource === "library") && (result === 0 || result >= MEMLIST_FAILED);
}
