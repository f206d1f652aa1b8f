/** The instructions that idle loops are made of: they read and write no memory, cannot trap, and leave SR's top byte. */

/** A dot is either bit. */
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
  "1.01 ...0 ..00 ....", // ADD, SUB of registers
].map((pattern) => new RegExp(`^${pattern.replaceAll(" ", "")}$`));

export function usesOnlyRegisters(opcode: number): boolean {
  const bits = opcode.toString(2).padStart(16, "0");
  return PATTERNS.some((pattern) => pattern.test(bits));
}
