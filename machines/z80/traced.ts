/** A Z80 alone with 64K of RAM, on a bus that reports every machine cycle. Test vectors run on it. */

import { createMemory, ModuleBuilder } from "../wasm/module.ts";
import { load, type Operand, type Value } from "../wasm/value.ts";
import { defineInterpreter } from "./interpreter.ts";
import { Z80_STATE_END } from "./state.ts";
import { Z80 } from "./z80.ts";

const CYCLE_TSTATES = { fetch: 4, read: 3, write: 3, input: 4, output: 4, idle: 1, refreshIdle: 1 } as const;
type CycleKind = keyof typeof CYCLE_TSTATES;
const KINDS = Object.keys(CYCLE_TSTATES) as CycleKind[];

export interface Cycle {
  readonly kind: CycleKind;
  readonly start: number;
  readonly address: number;
  readonly data: number;
  /** IR as the latest M1 put it on the bus. */
  readonly refresh: number;
}

function generateCore(): WebAssembly.Module {
  const module = new ModuleBuilder();
  const report = module.import("cycle", 4, 1);
  defineInterpreter(module, ({ code, clock }) => {
    const cycle = (kind: CycleKind, address: Operand, data: Operand = 0): Value => {
      const answer = code.local();
      code.call(report, [KINDS.indexOf(kind), clock, address, data], [answer]);
      clock.set(clock.add(CYCLE_TSTATES[kind]));
      return answer;
    };
    const repeat = (kind: CycleKind, address: Operand, tstates: number): void => {
      for (let done = 0; done < tstates; done++) cycle(kind, address);
    };
    return {
      fetch: (address) => cycle("fetch", address),
      read: (address) => cycle("read", address),
      write: (address, data) => cycle("write", address, data),
      input: (port) => cycle("input", port),
      output: (port, data) => cycle("output", port, data),
      idle: (address, tstates) => repeat("idle", address, tstates),
      idleOnRefresh: (tstates) => repeat("refreshIdle", 0, tstates),
      peek: (address) => load(8, 0, address),
    };
  });
  return new WebAssembly.Module(module.encode());
}

let core: WebAssembly.Module | undefined;

export class TracedZ80 extends Z80 {
  readonly ram: Uint8Array;
  cycles: Cycle[] = [];
  readPort: (port: number) => number = () => 0xff;
  private refresh = 0;

  constructor() {
    core ??= generateCore();
    const memory = createMemory(Z80_STATE_END);
    const cycle = (kind: number, start: number, address: number, data: number): number =>
      this.perform(KINDS[kind]!, start, address, data);
    super(core, memory, { cycle });
    this.ram = new Uint8Array(memory.buffer, 0, 0x10000);
  }

  private perform(kind: CycleKind, start: number, address: number, written: number): number {
    let data = written;
    if (kind === "fetch") this.refresh = (this.get("i") << 8) | this.get("r");
    if (kind === "fetch" || kind === "read") data = this.ram[address]!;
    if (kind === "write") this.ram[address] = written;
    if (kind === "input") data = this.readPort(address);
    const { refresh } = this;
    this.cycles.push({ kind, start, address: kind === "refreshIdle" ? refresh : address, data, refresh });
    return data;
  }
}
