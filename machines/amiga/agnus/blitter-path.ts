/** The blitter's data path. It is generated, with a loop for each setting of the four USE bits, and for the commonest blits. */

import type { Callable, Code } from "../../wasm/code.ts";
import type { ModuleBuilder } from "../../wasm/module.ts";
import { load, type Value, type Variable, value } from "../../wasm/value.ts";
import { BLITTER_REGISTERS, BUS_CELLS, RAM } from "../layout.ts";
import { BlitterCell, type BlitterPath, Bltcon0, Bltcon1, Channel } from "./blitter-registers.ts";

type Registers = Record<keyof typeof BlitterCell, Variable> &
  Record<"pointer" | "modulo", (channel: number) => Variable>;

function registersIn(code: Code): Registers {
  const cell = (index: number): Variable => code.memory(32, BLITTER_REGISTERS + 4 * index);
  const named = Object.entries(BlitterCell).map(([name, index]) => [name, cell(index)]);
  return {
    ...Object.fromEntries(named),
    pointer: (channel) => cell(BlitterCell.pointers + channel),
    modulo: (channel) => cell(BlitterCell.modulos + channel),
  };
}

export const blitterResults = load(32, BLITTER_REGISTERS + 4 * BlitterCell.results);

const chipMask = load(32, BUS_CELLS.chipMask);

/** How far to turn a word and the one before it. Descending, the one before lies to the right. */
const turnFor = (bltcon: Value, bltcon1: Value): Value =>
  bltcon1.and(Bltcon1.desc).choose(bltcon.shr(12).mul(-1), bltcon.shr(12));
const shifted = (previous: Value, word: Value, turn: Value): Value =>
  previous.shl(16).or(word).rotateRight(turn).and(0xffff);

/** Each bit of LF lets one minterm through, from ABC in bit 7 down to abc in bit 0. */
function logicOf(code: Code, bltcon0: Value): (a: Value, b: Value, c: Value) => Value {
  const minterms = Array.from({ length: 8 }, (_, bit) => code.keep(bltcon0.bit(bit).mul(0xffff)));
  const pick = (by: Value, ifClear: Value, ifSet: Value): Value => {
    const kept = code.keep(ifClear);
    return kept.xor(by.and(ifSet.xor(kept)));
  };
  return (a, b, c) => {
    const byC = (first: number): Value => pick(c, minterms[first]!, minterms[first + 1]!);
    const byB = (first: number): Value => pick(b, byC(first), byC(first + 2));
    return pick(a, byB(0), byB(4));
  };
}

/** Fills between the edges in `word`, from the right. */
function fill(code: Code, word: Variable, carry: Variable, inclusive: Value): void {
  // For each bit, whether an odd number of edges lies at it or to its right.
  const inside = code.local();
  inside.set(word);
  for (const places of [1, 2, 4, 8]) inside.set(inside.xor(inside.shl(places)));
  inside.set(inside.and(0xffff).xor(carry));
  carry.set(inside.bit(15).mul(0xffff));
  word.set(inclusive.choose(inside.or(word), inside));
}

function writeHeldResult(code: Code, { dPlace, dHold }: Pick<Registers, "dPlace" | "dHold">): void {
  code.if(dPlace, () => code.memory(16, 0, dPlace).set(dHold));
}

/** BLTCON0's USE and LF bits for clearing, copying, and drawing through a mask. */
const COMMON_BLITS = [0x100, 0x9f0, 0xfca];
const FILLS = Bltcon1.ife | Bltcon1.efe;

/** `use` has BLTCON0's USE bits. If it `isCommon` it has the LF bits too, and nothing is filled. `count` is at least 1. */
function blitWords(code: Code, use: number, isCommon: boolean, count: Variable): void {
  const registers = registersIn(code);
  // The loop works on copies of what it changes.
  const copies: [copy: Variable, cell: Variable][] = [];
  const copyOf = (cell: Variable): Variable => {
    const copy = code.local();
    copy.set(cell);
    copies.push([copy, cell]);
    return copy;
  };
  const copied = [
    "adat",
    "bdat",
    "cdat",
    "aOld",
    "bOld",
    "bHold",
    "column",
    "fillCarry",
    "dPlace",
    "dHold",
    "results",
  ] as const;
  const held = Object.fromEntries(copied.map((name) => [name, copyOf(registers[name])])) as Pick<
    Registers,
    (typeof copied)[number]
  >;
  const { adat, bdat, cdat, aOld, bOld, bHold, column, fillCarry, dPlace, dHold, results } = held;
  const [bltcon0, bltcon1, width, mask] = [registers.bltcon0, registers.bltcon1, registers.width, chipMask].map(
    (each) => code.keep(each),
  ) as [Value, Value, Value, Value];
  const [aTurn, bTurn] = [code.keep(turnFor(bltcon0, bltcon1)), code.keep(turnFor(bltcon1, bltcon1))];
  const direction = code.keep(bltcon1.and(Bltcon1.desc).choose(-1, 1));
  const logic = logicOf(code, isCommon ? value(use) : bltcon0);

  const pointers = new Map<number, Variable>();
  for (const name of ["a", "b", "c", "d"] as const)
    if (use & Bltcon0[`use${name}`]) pointers.set(Channel[name], copyOf(registers.pointer(Channel[name])));
  /** If the channel is used, gives `access` the offset of its next word in chip RAM. */
  const withNext = (channel: number, access: (offset: Value) => void): void => {
    const pointer = pointers.get(channel);
    if (!pointer) return;
    access(pointer.and(mask));
    pointer.set(pointer.add(direction.shl(1)));
  };

  // With its test at the top, V8 would work out all of the above again for each word.
  code.loop((again) => {
    const a = code.local();
    withNext(Channel.a, (offset) => adat.set(load(16, RAM, offset)));
    a.set(adat);
    code.if(column.isZero(), () => {
      a.set(a.and(registers.firstWordMask));
      fillCarry.set(bltcon1.and(Bltcon1.fci).choose(0xffff, 0));
    });
    column.set(column.add(1));
    code.if(column.eq(width), () => a.set(a.and(registers.lastWordMask)));
    const aHold = code.keep(shifted(aOld, a, aTurn));
    aOld.set(a);
    withNext(Channel.b, (offset) => {
      bdat.set(load(16, RAM, offset));
      bHold.set(shifted(bOld, bdat, bTurn));
      bOld.set(bdat);
    });
    withNext(Channel.c, (offset) => cdat.set(load(16, RAM, offset)));
    writeHeldResult(code, held);

    dHold.set(logic(aHold, bHold, cdat));
    if (!isCommon) code.if(bltcon1.and(FILLS), () => fill(code, dHold, fillCarry, bltcon1.and(Bltcon1.ife)));
    results.set(results.or(dHold));
    dPlace.set(0);
    withNext(Channel.d, (offset) => dPlace.set(offset.add(RAM)));

    code.if(column.eq(width), () => {
      column.set(0);
      for (const [channel, pointer] of pointers) pointer.set(pointer.add(direction.mul(registers.modulo(channel))));
    });
    count.set(count.sub(1));
    code.branch(again, count);
  });
  for (const [copy, cell] of copies) cell.set(copy);
}

/** A's shift is the dot's place in its word, B's the place in the texture, and A's pointer Bresenham's error. */
function drawDot(code: Code): void {
  const { bltcon0, bltcon1, adat, bdat, bHold, cdat, firstWordMask, dotOnRow, results, pointer, modulo } =
    registersIn(code);
  const [error, address] = [pointer(Channel.a), pointer(Channel.c)];
  const isSet = (bit: number): Value => bltcon1.and(bit).ne(0);

  // It is C's switch that lets a line be written, and D's is ignored.
  const enabled = bltcon0.and(Bltcon0.usec);
  code.if(enabled, () => cdat.set(load(16, RAM, address.and(chipMask))));
  // Channel B brings a new texture for each dot, and moves on by its modulo alone.
  code.if(bltcon0.and(Bltcon0.useb), () => {
    bdat.set(load(16, RAM, pointer(Channel.b).and(chipMask)));
    pointer(Channel.b).set(pointer(Channel.b).add(modulo(Channel.b)));
  });
  const dot = code.keep(adat.and(firstWordMask).shr(bltcon0.shr(12)));
  const texture = code.keep(bdat.bit(bltcon1.shr(12)).mul(0xffff));
  // A later blit with B off has the last dot's texture for its B.
  bHold.set(texture);
  const result = code.keep(logicOf(code, bltcon0)(dot, texture, cdat));
  code.if(isSet(Bltcon1.sing).and(dotOnRow).choose(0, enabled), () =>
    code.memory(16, RAM, pointer(Channel.d).and(chipMask)).set(result),
  );
  results.set(results.or(result));
  dotOnRow.set(1);

  const move = (horizontally: Value, backwards: Value): void => {
    const direction = code.keep(backwards.choose(-1, 1));
    const across = (): void => {
      const place = code.keep(bltcon0.shr(12).add(direction));
      bltcon0.set(place.and(15).shl(12).or(bltcon0.and(0xfff)));
      address.set(address.add(place.sar(4).shl(1)));
    };
    code.if(horizontally, across, () => {
      address.set(address.add(direction.mul(modulo(Channel.c))));
      dotOnRow.set(0);
    });
  };
  code.if(isSet(Bltcon1.sign).isZero(), () => move(isSet(Bltcon1.sud).isZero(), isSet(Bltcon1.sul)));
  move(isSet(Bltcon1.sud), isSet(Bltcon1.aul));
  code.if(bltcon0.and(Bltcon0.usea), () =>
    error.set(error.add(isSet(Bltcon1.sign).choose(modulo(Channel.b), modulo(Channel.a)))),
  );
  bltcon1.set(
    bltcon1
      .sub(0x1000)
      .and(0xffff & ~Bltcon1.sign)
      .or(error.bit(15).mul(Bltcon1.sign)),
  );
  pointer(Channel.d).set(address);
}

export function defineBlitterPath(module: ModuleBuilder): void {
  const define = (
    name: keyof BlitterPath,
    write: (code: Code, registers: Registers, argument: Variable) => void,
  ): Callable =>
    module.define(name, 1, (code) => {
      write(code, registersIn(code), code.parameters[0]!);
      return [];
    });
  const loopFor = (use: number, isCommon: boolean): Callable =>
    module.defineHidden(1, (code) => {
      blitWords(code, use, isCommon, code.parameters[0]!);
      return [];
    });
  const loops = Array.from({ length: 16 }, (_, use) => loopFor(use << 8, false));
  const commonLoops = new Map(COMMON_BLITS.map((bits) => [bits, loopFor(bits, true)]));

  define("beginBlit", (_, { width, column, aOld, bOld, results, dotOnRow }, words) => {
    width.set(words);
    for (const cell of [column, aOld, bOld, results, dotOnRow]) cell.set(0);
  });
  define("advanceBlit", (code, { bltcon0, bltcon1 }, steps) => {
    const line = (): void =>
      code.while(steps, () => {
        drawDot(code);
        steps.set(steps.sub(1));
      });
    const area = (): void => {
      for (const [bits, loop] of commonLoops)
        code.if(bltcon0.and(0xfff).eq(bits).and(bltcon1.and(FILLS).isZero()), () => {
          code.call(loop, [steps]);
          code.return();
        });
      code.switch(bltcon0.shr(8).and(15), loops.length, (use) => code.call(loops[use]!, [steps]));
    };
    code.if(bltcon1.and(Bltcon1.line), line, area);
  });
  define("finishBlit", (code, registers) => {
    writeHeldResult(code, registers);
    registers.dPlace.set(0);
  });
  // B goes through its shifter as it is loaded, so a later change of the shift does not move it.
  define("loadBltbdat", (_, { bltcon1, bdat, bOld, bHold }, word) => {
    bHold.set(shifted(bOld, word, turnFor(bltcon1, bltcon1)));
    bdat.set(word);
    bOld.set(word);
  });
}
