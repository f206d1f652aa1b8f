/** Tells when the CPU reads a register in which a key, a button or a joystick shows. */

import { SYSTEM_SITE } from "../key-reads.ts";
import { callersOf, STACK_BYTES } from "../m68000/callers.ts";
import type { Board } from "./board.ts";
import { Icr, Register } from "./cia.ts";
import { RAW_CODES } from "./keys.ts";
import { isCia, NOT_CIA_A } from "./memory.ts";
import { WIRING, type Wiring } from "./ports.ts";
import { JOY0DAT, JOY1DAT, POT0DAT, POT1DAT, POTGOR, REGISTERS_END } from "./registers.ts";

const JOYDAT = [JOY0DAT, JOY1DAT];
const POTDAT = [POT0DAT, POT1DAT];
const WHOLE_WORD = 0xffff;
const [MOVE_BYTE_TO_DN, ANDI_BYTE, AND_IMMEDIATE_BYTE] = [0x1000, 0x0200, 0xc03c];
/** The length of such a MOVE, by its source's mode: (An), (d16,An) and (xxx).L. */
const MOVE_BYTES: Readonly<Record<number, number>> = { 16: 2, 40: 4, 57: 6 };

interface Watcher {
  readonly codes: readonly number[];
  readonly switches: readonly (Wiring & { readonly name: string })[];
  readonly listener: (site: string) => void;
  /** By port: those of its switches that were closed when the system last looked. */
  known: string[];
  toldOfReset?: boolean;
}

function closedIn(port: number, { switches }: Pick<Watcher, "switches">, closed: readonly string[]): string {
  return switches.flatMap((each) => (each.port === port && closed.includes(each.name) ? [each.name] : [])).join();
}

export class KeyReads {
  private readonly watchers = new Set<Watcher>();
  /** A tight loop reads thousands of times in a frame, and its callers take long to find. */
  private last: { readonly pc: number; readonly stack: Uint8Array; readonly site: string } | undefined;

  constructor(private readonly board: Board) {}

  watch(keys: readonly string[], listener: (site: string) => void): () => void {
    const { board, watchers } = this;
    const codes = keys.flatMap((name) => RAW_CODES.get(name) ?? []);
    const switches = keys.flatMap((name) => (WIRING.has(name) ? [{ ...WIRING.get(name)!, name }] : []));
    const watcher = { codes, switches, listener, known: this.knownAtFrameStart({ switches }) };
    watchers.add(watcher);
    board.onDeviceRead = (address) => {
      for (const each of watchers) this.noteRead(each, address);
    };
    return () => {
      if (watchers.delete(watcher) && watchers.size === 0) board.onDeviceRead = undefined;
    };
  }

  /** Call when the machine has been put back to a snapshot. */
  restored(): void {
    for (const watcher of this.watchers) {
      watcher.known = this.knownAtFrameStart(watcher);
      watcher.toldOfReset &&= this.board.devices.keyboard.holdsReset;
    }
  }

  /** The system looks at the ports in the vertical blank. */
  private knownAtFrameStart(watcher: Pick<Watcher, "switches">): string[] {
    return JOYDAT.map((_, port) => closedIn(port, watcher, this.board.devices.ports.closedAtFrameStart));
  }

  private noteRead(watcher: Watcher, address: number): void {
    const { cpu, memory, devices } = this.board;
    const { keyboard } = devices;
    const pc = cpu.get("pc");
    const isSystem = memory.isRom(pc);
    if (!(isSystem ? this.isTakenBySystem(watcher, address) : this.showsKey(watcher, address, pc))) return;
    const wasIdle = keyboard.idle;
    watcher.listener(isSystem ? SYSTEM_SITE : this.siteAt(pc));
    // A key that the listener has moved must show in this very read, as a switch does.
    if (wasIdle && this.ciaRegister(address) === Register.sdr) keyboard.finishSending();
  }

  private siteAt(pc: number): string {
    const { cpu, memory } = this.board;
    const sp = cpu.get("sp");
    const stack = memory.read(sp, STACK_BYTES);
    if (this.last?.pc !== pc || Buffer.compare(this.last.stack, stack) !== 0) {
      const site = [pc, ...callersOf(memory, pc, sp)].map((place) => `$${place.toString(16)}`).join(" from ");
      this.last = { pc, stack, site };
    }
    return this.last.site;
  }

  private isTakenBySystem(watcher: Watcher, address: number): boolean {
    const { keyboard, ports } = this.board.devices;
    const { codes, known } = watcher;
    // These keys are not sent: they start the ROM again.
    if (keyboard.holdsReset && codes.length > 0 && !watcher.toldOfReset) {
      watcher.toldOfReset = true;
      return true;
    }
    if (this.ciaRegister(address) === Register.sdr) {
      // Of several keys, it is the last that counts.
      return keyboard.unanswered.findLastIndex((code) => codes.includes(code)) === 0;
    }
    // It reads the buttons' registers for other reasons too, but a port's counters only if it is serving that port.
    const port = JOYDAT.indexOf(this.customRegister(address));
    if (port < 0) return false;
    const before = known[port];
    known[port] = closedIn(port, watcher, ports.closed);
    return known[port] !== before;
  }

  private showsKey({ codes, switches }: Watcher, address: number, pc: number): boolean {
    const [inCia, inCustom] = [this.ciaRegister(address), this.customRegister(address)];
    const { keyboard } = this.board.devices;
    if (inCia === Register.sdr) return codes.length > 0 && !keyboard.isSending;
    // A wait for any key need only test the flag. Whoever reads all of ICR may be after a timer.
    if (inCia === Register.icr)
      return this.bitsTaken(address, pc) === Icr.sp && keyboard.unanswered.some((code) => codes.includes(code));
    return switches.some(({ port, register, bits }) => {
      // A pot counter runs for as long as the button is down.
      if (register === "potgor" && inCustom === POTDAT[port]) return true;
      const isThere =
        register === "pra" ? inCia === Register.pra : inCustom === (register === "potgor" ? POTGOR : JOYDAT[port]);
      return isThere && (bits & this.bitsTaken(address, pc)) !== 0;
    });
  }

  /** BTST and its kin take one bit, so a test of the mouse button, or a change to the LED, is no read of the fire button. */
  private bitsTaken(address: number, pc: number): number {
    const { cpu, memory } = this.board;
    const opcode = memory.word(pc);
    const isByConstant = (opcode & 0xff00) === 0x0800;
    // With mode 1 this would be MOVEP.
    const isByRegister = (opcode & 0xf100) === 0x0100 && (opcode & 0x38) !== 0x08;
    if (!isByConstant && !isByRegister) return this.maskAfterMove(opcode, address, pc) ?? WHOLE_WORD;
    const bit = (isByConstant ? memory.word(pc + 2) : cpu.get(`d${opcode >> 9}`)) & 7;
    return 1 << (address & 1 ? bit : bit + 8);
  }

  /** A byte that is moved to a data register, and then at once ANDed with a constant, gives only those bits. */
  private maskAfterMove(opcode: number, address: number, pc: number): number | undefined {
    const { memory } = this.board;
    const length = MOVE_BYTES[opcode & 0x3f] ?? MOVE_BYTES[opcode & 0x38];
    if ((opcode & 0xf1c0) !== MOVE_BYTE_TO_DN || !length) return undefined;
    const register = (opcode >> 9) & 7;
    const isAnd = [ANDI_BYTE | register, AND_IMMEDIATE_BYTE | (register << 9)].includes(memory.word(pc + length));
    return isAnd ? memory.byte(pc + length + 3) << (address & 1 ? 0 : 8) : undefined;
  }

  /** Of CIA-A, or -1. */
  private ciaRegister(address: number): number {
    return isCia(address) && !(address & NOT_CIA_A) ? (address >> 8) & 15 : -1;
  }

  /** Or -1. */
  private customRegister(address: number): number {
    return this.board.memory.isCustom(address) ? address & (REGISTERS_END - 2) : -1;
  }
}
