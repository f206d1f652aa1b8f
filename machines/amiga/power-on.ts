/**
 * An Amiga with the user's own disk, whose frames count from power-on. Until there is input, every run of that disk is
 * the same. So frames that no one looks at are not run but owed, and are paid from cached checkpoints.
 */

import type { Debugger, Glyphs, GuestEvent, Machine, Region, SnapshotCache, Stuck } from "../machine.ts";
import type { Amiga, AmigaSnapshot } from "./amiga.ts";
import type { Board } from "./board.ts";
import { findBootEnd, LAST_BOOT_FRAME, type Reached } from "./boot-end.ts";
import type { KeyRequests } from "./key-requests.ts";
import { pack, unpack } from "./packing.ts";

const FRAMES_BETWEEN_CHECKPOINTS = 250;

interface Checkpoint {
  readonly snapshot: AmigaSnapshot;
  /** Since the checkpoint before, by frame. */
  readonly events: Record<number, GuestEvent>;
}

export class PoweredOn implements Machine<AmigaSnapshot> {
  private readonly amiga: Amiga;
  private frame = 0;
  private untouched = true;
  private watched = false;
  /** While frames are owed: the checkpoints behind and ahead. */
  private debt: { readonly behind: Reached; readonly ahead: Checkpoint } | undefined;

  constructor(
    private readonly cache: SnapshotCache,
    private readonly key: readonly (string | Uint8Array)[],
    /** Makes another such Amiga. */
    private readonly switchOn: () => Amiga,
  ) {
    this.amiga = switchOn();
  }

  bootEnd(): number | undefined {
    return this.comingBootEnd()?.frame;
  }

  skipBoot(): number | undefined {
    const end = this.comingBootEnd();
    if (!end) return undefined;
    this.amiga.restore(end.snapshot);
    this.debt = undefined;
    this.frame = end.frame;
    return end.frame;
  }

  runFrame(): GuestEvent | undefined {
    if (this.frame % FRAMES_BETWEEN_CHECKPOINTS === 0) this.passCheckpoint();
    this.watched = false;
    this.frame++;
    return this.debt ? this.debt.ahead.events[this.frame] : this.amiga.runFrame();
  }

  read(address: number, length: number): Uint8Array {
    return this.present().read(address, length);
  }
  swappedRam(region: Region): Uint8Array {
    return this.present().swappedRam(region);
  }
  register(name: string): number {
    return this.present().register(name);
  }
  reading(name: string): number {
    return this.present().reading(name);
  }
  serial(from = 0): string {
    return this.present().serial(from);
  }
  display(): Uint8Array {
    return this.present().display();
  }
  glyphs(): Glyphs {
    return this.present().glyphs();
  }
  hints(): string[] {
    return this.present().hints();
  }
  isFailing(): boolean {
    return this.present().isFailing();
  }
  stuck(): Stuck | undefined {
    return this.present().stuck();
  }
  save(spare?: AmigaSnapshot): AmigaSnapshot {
    return this.present().save(spare);
  }

  /** From now on every frame is run. */
  liveBoard(): Board {
    return this.touched().board;
  }
  get debugger(): Debugger {
    return this.touched().debugger;
  }
  write(address: number, bytes: ArrayLike<number>): void {
    this.touched().write(address, bytes);
  }
  holdKeys(keys: Iterable<string>): void {
    this.touched().holdKeys(keys);
  }
  type(text: string): Iterable<readonly string[]> {
    return this.touched().type(text);
  }
  moveMouse(right: number, down: number): number {
    return this.touched().moveMouse(right, down);
  }
  watchKeyReads(keys: readonly string[], listener: (site: string) => void): () => void {
    return this.touched().watchKeyReads(keys, listener);
  }
  queuesKeys(keys: readonly string[]): boolean {
    return this.touched().queuesKeys(keys);
  }
  queuedPresses(): number {
    return this.touched().queuedPresses();
  }
  get keyRequests(): KeyRequests {
    return this.touched().keyRequests;
  }
  restore(snapshot: AmigaSnapshot): void {
    this.touched().restore(snapshot);
  }
  lookAhead<Result>(explore: () => Result): Result {
    const { frame } = this;
    const result = this.touched().lookAhead(explore);
    this.frame = frame;
    return result;
  }

  // A disk has no symbols and no language.
  variable(): undefined {}
  locate(): undefined {}
  storedLines(): [] {
    return [];
  }
  variableArea(): Uint8Array {
    return new Uint8Array();
  }

  private comingBootEnd(): Reached | undefined {
    if (!this.untouched) return undefined;
    const end = unpack<Reached>(
      this.cache.remember([...this.key, "boot end"], () => pack(findBootEnd(this.switchOn()))),
    );
    return end.frame > this.frame ? end : undefined;
  }

  /** Someone who has just looked is likely to look at every frame, and would then pay for each twice. */
  private passCheckpoint(): void {
    const { amiga, frame } = this;
    if (!this.untouched || this.watched || frame >= LAST_BOOT_FRAME) {
      this.present();
      return;
    }
    const behind = { frame, snapshot: this.debt?.ahead.snapshot ?? amiga.save() };
    const end = frame + FRAMES_BETWEEN_CHECKPOINTS;
    const ahead = this.cache.remember([...this.key, `${end}`], () => {
      const events: Checkpoint["events"] = {};
      amiga.restore(behind.snapshot);
      for (let at = frame + 1; at <= end; at++) {
        const event = amiga.runFrame();
        if (event) events[at] = event;
      }
      return pack({ snapshot: amiga.save(), events });
    });
    this.debt = { behind, ahead: unpack(ahead) };
  }

  private present(): Amiga {
    const { amiga, debt, frame } = this;
    this.watched = true;
    this.debt = undefined;
    if (!debt) return amiga;
    const from = frame % FRAMES_BETWEEN_CHECKPOINTS === 0 ? { frame, snapshot: debt.ahead.snapshot } : debt.behind;
    amiga.restore(from.snapshot);
    for (let at = from.frame; at < frame; at++) amiga.runFrame();
    return amiga;
  }

  private touched(): Amiga {
    this.untouched = false;
    return this.present();
  }
}
