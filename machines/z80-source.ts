/** Tells Z80 assembly, which is given to Peekproof in place of what it assembles to. */

const REGISTER = String.raw`(?:[a-ehlir]|af|bc|de|hl|sp|i[xy])\b`;
const INSTRUCTION = String.raw`ld[ \t]+(?:${REGISTER}|\([^\n()]{1,80}\))[ \t]*,|(?:djnz|jr|jp|rst|call)[ \t]+\S|(?:ldir|ret|halt)[ \t]*(?:;|$)`;
const Z80_ROW = new RegExp(String.raw`^(?:[\w.]+:?[ \t]|[\w.]+:)?[ \t]*(?:${INSTRUCTION})`, "im");
/** CALL is also a common name for a macro. */
const M68000_ROW = /^(?:[\w.]+:?)?[ \t]+(?:move[aqm]?|lea|rts|jsr|bsr|dc\.[bwl])\b/im;

/** Completes "this is …". */
export const Z80_SOURCE =
  "Z80 source, which Peekproof does not assemble. Give the tape or binary that your assembler makes, or let a case " +
  "make it, as in `build: [pasmo, --tapbas, game.asm, game.tap]` with `program: game.tap`";

export const isZ80Source = (text: string): boolean => Z80_ROW.test(text) && !M68000_ROW.test(text);
