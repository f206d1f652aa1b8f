/** The instructions that idle loops are made of: they write no memory, cannot trap, and leave SR's top byte. */

/** A dot is either bit. */
const opcodes = (pattern: string): RegExp => new RegExp(`^${pattern.replaceAll(" ", "")}$`);
const bitsOf = (opcode: number): string => opcode.toString(2).padStart(16, "0");

const PATTERNS = [
  "0110 0000 .... ....", // BRA
  "0110 001. .... ....", // Bcc
  "0110 01.. .... ....",
  "0110 1... .... ....",
  "0101 .... ..00 ....", // ADDQ, SUBQ, Scc, DBcc
  "0100 1110 11.. ....", // JMP
  "0100 1110 0111 0001", // NOP
  "0100 ...1 11.. ....", // LEA
  "0100 1010 ..00 0...", // TST Dn
  "0100 0010 ..00 0...", // CLR Dn
  "0100 1000 ..00 0...", // SWAP, EXT
  "0111 ...0 .... ....", // MOVEQ
  "0001 ...0 0.00 ....", // MOVE between registers
  "001. ...0 0.00 ....",
  "0001 ...0 0.11 1100", // MOVE of a constant to a register
  "001. ...0 0.11 1100",
  "0000 .... ..00 0...", // Operations with a constant, and on bits, in Dn
  "1011 ...0 ..00 ....", // CMP of registers
  "1(.00|011) ...0 (0.|10)11 1100", // OR, AND, CMP with a constant
  "1110 .... (0.|10).. ....", // Shifts of Dn
  "1.01 ...0 ..00 ....", // ADD, SUB of registers
].map(opcodes);

export function usesOnlyRegisters(opcode: number): boolean {
  const bits = bitsOf(opcode);
  return PATTERNS.some((pattern) => pattern.test(bits));
}

/** Those that only read their effective address, and the bytes that come before its extension word. */
const READS = (
  [
    ["0100 1010 (0.|10).. ....", 2], // TST
    ["00(01|1.) ...0 0... ....", 2], // MOVE to a register
    ["1(.0.|011) ...0 (0.|10).. ....", 2], // OR, SUB, AND, ADD, CMP
    ["0000 1100 0... ....", 4], // CMPI
    ["0000 1100 10.. ....", 6],
    ["0000 1000 00.. ....", 4], // BTST
  ] as const
).map(([pattern, bytes]) => [opcodes(pattern), bytes] as const);

const Mode = { indirect: 2, displaced: 5, long: 0o71, relative: 0o72 } as const;

/** The address that the instruction at `pc` reads, if it does no more with memory and has one of the plain modes. */
export function onlyRead(
  memory: { word(address: number): number; long(address: number): number },
  pc: number,
  addressRegister: (number: number) => number,
): number | undefined {
  const opcode = memory.word(pc);
  const bytes = READS.find(([pattern]) => pattern.test(bitsOf(opcode)))?.[1];
  if (bytes === undefined) return undefined;
  const displacement = (memory.word(pc + bytes) << 16) >> 16;
  const [field, mode] = [opcode & 0o77, (opcode >> 3) & 7];
  if (mode === Mode.indirect) return addressRegister(opcode & 7);
  if (mode === Mode.displaced) return addressRegister(opcode & 7) + displacement;
  if (field === Mode.relative) return pc + bytes + displacement;
  return field === Mode.long ? memory.long(pc + bytes) : undefined;
}
