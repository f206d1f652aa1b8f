/** Watches a program as it is played, for code and values that are new. */

import { crc32 } from "node:zlib";
import { type Area, type GuestValue, type Region, TRACE_WORDS, TraceWord } from "../../machines/machine.ts";
import { PAGE_BYTES, pagesThatDiffer } from "./difference.ts";
import { codeSlot, type FeatureTable, type News, type NewValue, type State, stateSlot, valueSlot } from "./features.ts";
import type { Player } from "./player.ts";
import { mix } from "./random.ts";
import { keysComparedBy } from "./vocabulary.ts";

const Source = { screen: 1, time: 2, depth: 3, byte: 4, page: 5 } as const;
/** An instruction's way on is how far ahead the next one is, or 0 if that is not near. */
const WAYS = 16;
const FRAMES_IN_A_UNIT = 200;
const MOST_STATEMENTS_IN_A_LINE = 8;
/** A page with more changed bytes than this is a buffer, and counts as one value. */
const MOST_VARIABLES_IN_A_PAGE = 96;
const LARGEST_SECTION = 0x8000;
const STACK_BYTES = 48;
const SCREEN_PERIOD = 8;
const ELEMENTS_IN_A_LOOK = 8;

const hashOfText = (text: string): number => {
  let hash = text.length;
  for (let at = 0; at < text.length; at++) hash = mix(hash, text.charCodeAt(at));
  return hash;
};
const hashOf = (value: GuestValue): number =>
  typeof value === "object"
    ? value.reduce((hash: number, each) => mix(hash, hashOf(each)), 1)
    : Number.isInteger(value)
      ? (value as number) >>> 0
      : hashOfText(`${value}`);
const lengthOf = (value: GuestValue | undefined): number =>
  typeof value === "object" ? value.length * lengthOf(value[0]) : 1;

/** A region of memory at the last look, with the part of the state that each of its changed pages gave. */
interface Look extends Region {
  readonly first: Uint8Array;
  readonly pages: Map<number, readonly number[]>;
  readonly bytes: Uint8Array;
  /** The numbers of those pages, in order. */
  changed: readonly number[];
  sp: number;
}

export class Sensors {
  /** A hash of the small numbers, as they last were. */
  state = 0;
  /** Those whose codes the batch's new instructions compare with. */
  comparedKeys: string[] = [];
  /** The state, as it is being read. */
  private parts: number[] = [];
  private wideSources: ReadonlySet<number> = new Set();
  private isKnown: (slot: number) => boolean = () => true;
  private code: number[] = [];
  private values: NewValue[] = [];
  /** For each address, a bit for each way on that this batch has dealt with. */
  private readonly ways: Uint16Array;
  private addressesRun: number[] = [];
  private lastAddress = -1;
  private lastStatement = { line: -1, number: 0 };
  private depth = 0;
  private looks = 0;
  /** For each array, the looks from one reading of it to the next. */
  private readonly periods = new Map<number, number>();
  private readonly watchesMemory: boolean;
  private readonly sections: readonly Region[];
  /** The memory that may hold variables, as it was at the starting point. */
  private readonly firstMemory: ReadonlyMap<number, Uint8Array>;

  private lastLooks: Look[] = [];

  /** The player stands at the starting point. Following each instruction is slow, so BASIC alone goes without. */
  constructor(
    private readonly player: Player,
    isAllBasic: boolean,
  ) {
    const { driver, model, machine } = player;
    const { codeMap, program } = driver;
    this.ways = new Uint16Array(model.memory.addressSpace);
    driver.debugger.onStatement?.((line, depth, number) => this.noteStatement(line, depth, number));
    if (!isAllBasic || program.compiled) driver.debugger.trace((entries) => this.follow(entries));
    this.watchesMemory = !isAllBasic && !program.compiled;
    this.sections = (program.debugInfo?.extents ?? []).flatMap((extent) => {
      const start = codeMap.addressOf(extent);
      return start === undefined ? [] : { start, end: start + Math.min(extent.length, LARGEST_SECTION) };
    });
    const regions = model.playing!.workspace ? model.memory.ram : this.sections;
    this.firstMemory = new Map(regions.map(({ start, end }) => [start, machine.read(start, end - start)]));
  }

  /** From now on, what is new is what neither the batches up to `known` nor this one have found. */
  beginBatch(table: FeatureTable, known: number, wideSources: ReadonlySet<number>): void {
    this.wideSources = wideSources;
    this.comparedKeys = [];
    this.looks = 0;
    this.lastLooks = [];
    this.periods.clear();
    const found = new Set<number>();
    this.isKnown = (slot) => {
      const batch = table[slot]!;
      if ((batch !== 0 && batch <= known) || found.has(slot)) return true;
      found.add(slot);
      return false;
    };
    for (const address of this.addressesRun) this.ways[address] = 0;
    this.addressesRun = [];
  }

  /** Call when the machine has gone back. */
  forget(): void {
    [this.code, this.lastAddress, this.lastStatement, this.depth] = [[], -1, { line: -1, number: 0 }, 0];
  }

  /** The code that has run since the last call and, if `withValues`, the values that there are now. */
  take(withValues: boolean): News {
    const state = withValues ? this.readValues() : undefined;
    const { code, values } = this;
    [this.code, this.values] = [[], []];
    return { code, values, state };
  }

  /** Tells whether it is new. */
  private noteCode(place: number, way: number): boolean {
    const slot = codeSlot(mix(place, way));
    if (this.isKnown(slot)) return false;
    this.code.push(slot);
    return true;
  }

  private noteValue(source: number, hash: number, number?: number): void {
    const slot = valueSlot(source, hash);
    if (!this.isKnown(slot)) this.values.push({ slot, source, number });
  }

  private noteNumber(source: number, number: number): void {
    this.noteValue(source, hashOf(number), number);
    if (Number.isInteger(number) && !this.wideSources.has(source)) this.parts.push(source, mix(source, number));
  }

  private noteStatement(line: number, depth: number, given: number | undefined): void {
    const last = this.lastStatement;
    last.number = given ?? (line === last.line ? Math.min(last.number + 1, MOST_STATEMENTS_IN_A_LINE) : 1);
    last.line = line;
    this.depth = depth;
    this.noteCode(line, WAYS + last.number);
  }

  private follow(entries: Int32Array): void {
    const { ways } = this;
    let last = this.lastAddress;
    for (let at = 0; at < entries.length; at += TRACE_WORDS) {
      const address = entries[at + TraceWord.address]!;
      if (last >= 0) {
        const ahead = (address < 0 ? entries[at + TraceWord.bytes]! : address) - last;
        const way = ahead > 0 && ahead < WAYS ? ahead : 0;
        if ((ways[last]! & (1 << way)) === 0) this.noteWay(last, way);
      }
      last = address;
    }
    this.lastAddress = last;
  }

  private noteWay(address: number, way: number): void {
    this.ways[address]! |= 1 << way;
    this.addressesRun.push(address);
    const { driver, model } = this.player;
    if (!driver.codeMap.isOwn(address) || !this.noteCode(address, way)) return;
    const { instructions } = model.debugger!;
    const instruction = instructions.decode(driver.readMemory(address, instructions.longestBytes), address);
    this.comparedKeys.push(...keysComparedBy(model, instruction));
  }

  /** What is slow to read is looked at each time until it has had many values, and then once in `period` looks. */
  private isDue(source: number, period: number): boolean {
    return this.looks % period === 0 || (period <= SCREEN_PERIOD && !this.wideSources.has(source));
  }

  private readValues(): State | undefined {
    this.looks++;
    this.parts = [];
    const { driver, machine, model } = this.player;
    const time = Math.floor(driver.frame / FRAMES_IN_A_UNIT);
    this.noteValue(Source.time, time, time);
    this.noteValue(Source.depth, this.depth, this.depth);
    if (this.isDue(Source.screen, SCREEN_PERIOD)) this.noteValue(Source.screen, crc32(machine.display()));
    for (const [name, read] of model.playing!.variables(machine)) {
      const source = hashOfText(name);
      const value = this.isDue(source, this.periods.get(source) ?? 1) ? read() : undefined;
      if (typeof value === "number") this.noteNumber(source, value);
      else if (value !== undefined)
        this.noteValue(source, hashOf(value), typeof value === "string" ? value.length : undefined);
      if (typeof value === "object") this.periods.set(source, Math.ceil(lengthOf(value) / ELEMENTS_IN_A_LOOK));
    }
    if (this.watchesMemory) for (const [index, area] of this.areas().entries()) this.readBytes(index, area);
    this.state = stateSlot(this.parts);
    return this.isKnown(this.state) ? undefined : Uint32Array.from(this.parts);
  }

  private areas(): readonly Area[] {
    const { machine, model } = this.player;
    return (
      model.playing!.workspace?.(machine) ??
      this.sections.map(({ start, end }) => ({ start, bytes: machine.read(start, end - start) }))
    );
  }

  /** Only the pages that have changed since the last look are gone through. */
  private readBytes(index: number, { start, bytes }: Area): void {
    const end = start + bytes.length;
    const last = this.lastLooks[index];
    const look = last?.start === start && last.end === end ? last : this.firstLook({ start, end });
    if (!look) return;
    this.lastLooks[index] = look;
    const sp = this.player.machine.register("sp") - start;
    const pages = pagesThatDiffer(bytes, look.bytes, look.changed);
    for (const page of pages)
      look.bytes.set(bytes.subarray(page * PAGE_BYTES, (page + 1) * PAGE_BYTES), page * PAGE_BYTES);
    if (sp !== look.sp)
      for (const at of [sp - STACK_BYTES, sp + STACK_BYTES, look.sp - STACK_BYTES, look.sp + STACK_BYTES]) {
        const page = Math.floor(at / PAGE_BYTES);
        if (look.pages.has(page) && !pages.includes(page)) pages.push(page);
      }
    look.sp = sp;
    for (const page of pages) this.readPage(look, page);
    if (look.changed.length < look.pages.size) look.changed = [...look.pages.keys()].sort((a, b) => a - b);
    for (const parts of look.pages.values()) this.parts.push(...parts);
  }

  private firstLook({ start, end }: Region): Look | undefined {
    const [base, all] = [...this.firstMemory].findLast(([at, { length }]) => at <= start && end <= at + length) ?? [];
    if (!all || end <= start) return undefined;
    const first = all.subarray(start - base!, end - base!);
    return { start, end, first, bytes: new Uint8Array(first), changed: [], sp: 0, pages: new Map() };
  }

  private readPage({ start, first, bytes, sp, pages }: Look, page: number): void {
    const from = page * PAGE_BYTES;
    const to = Math.min(from + PAGE_BYTES, bytes.length);
    const changed: number[] = [];
    for (let at = from; at < to; at++) if (bytes[at] !== first[at] && Math.abs(at - sp) > STACK_BYTES) changed.push(at);
    const before = this.parts.length;
    if (changed.length > MOST_VARIABLES_IN_A_PAGE)
      this.noteValue(mix(Source.page, start + page), crc32(bytes.subarray(from, to)));
    else for (const at of changed) this.noteNumber(mix(Source.byte, start + at), bytes[at]!);
    pages.set(page, this.parts.splice(before));
  }
}
